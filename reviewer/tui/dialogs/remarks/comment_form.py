"""A note on the run under the cursor, or on the one just judged. Each turn can have its own."""

from dataclasses import replace

from reviewer.basics.text import one_line
from reviewer.review import marking
from reviewer.review.marking import Mark
from reviewer.tui.dialogs.common.form import Field, Form, Values
from reviewer.tui.dialogs.common.form_fields import TextInput
from reviewer.tui.dialogs.remarks import note_fields
from reviewer.tui.dialogs.remarks.note_fields import Subject, Subjects
from reviewer.tui.state.session import Session
from reviewer.tui.state.verdict_saving import run_name

_MOST_LISTED = 5


def comment_form(session: Session) -> Form:
    subjects, workspace = Subjects(session), session.workspace
    here = subjects.here
    rewrites_whole_run_note = session.turn is None and _own_note(session, here, None)
    opened_at = None if rewrites_whole_run_note else subjects.marked_turn(here)
    comment = TextInput(_own_note(session, here, opened_at), "What went wrong, in your own words")
    filled_in = comment.value
    fields: dict[str, Field] = {
        "Comment": comment,
        **subjects.fields(),
        "Turn": note_fields.turn_input(session, here.run, opened_at),
        "Failure mode": note_fields.mode_input(session),
    }

    def save(values: Values) -> None:
        subject, text, tags = subjects.chosen(values), values["Comment"].strip(), note_fields.typed_tags(values)
        turn = subjects.chosen_turn(values, opened_at)
        is_in_place = (subject, turn) == (here, opened_at)
        marks = _rewriting(here, turn, filled_in, text) if is_in_place else _elsewhere(subject, turn, text)
        if tags:
            has_note = marks and marks[-1].comment
            tagging = marks.pop() if has_note else Mark(subject.run, None, rule=subject.rule_id, turn=turn)
            marks.append(replace(tagging, tags=tags))
        if marking.mark(workspace, marks):
            subjects.point_at(subject, turn)
            done = "taken off" if filled_in and is_in_place and not text else "saved on"
            place = f", turn {turn}" if turn else ""
            tagged = f", as “{workspace.mode_names.today(tags[0])}”" if tags else ""
            session.say(f"Comment {done} {run_name(session, *subject)}{place}{tagged}.")

    def _elsewhere(subject: Subject, turn: int | None, text: str) -> list[Mark]:
        """What was filled in stays where it is, unless it is all there is: then it moves. Nothing is written over."""
        moved = _rewriting(here, opened_at, filled_in, "") if (subject, text) == (here, filled_in) else []
        new = text if moved else text.removeprefix(filled_in).lstrip(" .,;")
        there = _own_note(session, subject, turn)
        return moved + _rewriting(subject, turn, there, "\n".join(filter(None, [there, new])))

    return Form(f"Comment on {run_name(session, *here)}", fields, save, _so_far(session, here, bool(filled_in)))


def _rewriting(subject: Subject, turn: int | None, before: str, after: str) -> list[Mark]:
    return [] if after == before else [Mark(subject.run, None, comment=after, rule=subject.rule_id, turn=turn)]


def _own_note(session: Session, subject: Subject, turn: int | None) -> str:
    own = session.workspace.notes(subject.run, session.workspace.reviewer).notes
    return "\n".join(note.text for note in own if (note.rule, note.turn) == (subject.rule_id, turn))


def _so_far(session: Session, subject: Subject, is_filled_in: bool) -> str:
    notes = note_fields.notes_in_view(session, subject.run).notes
    lines = [one_line(note.line, 70) for note in notes[:_MOST_LISTED]]
    if len(notes) > _MOST_LISTED:
        lines.append(f"And {len(notes) - _MOST_LISTED:,} more.")
    if is_filled_in:
        lines.append("Change yours, or type on and give another turn to add a second.")
    return "\n".join(lines)
