"""Marks a run as broken, and names the turn or the field at fault."""

from dataclasses import replace

from reviewer.model.run_summary import RunSummary
from reviewer.review.marking import Mark
from reviewer.tui.dialogs.common.form import Field, Form, Values
from reviewer.tui.dialogs.common.form_fields import Choice, TextInput
from reviewer.tui.dialogs.remarks.note_fields import mode_input, typed_tags
from reviewer.tui.dialogs.remarks.verdict_guard import VerdictGuard
from reviewer.tui.panes.conversation.marked_turn import marked_turn
from reviewer.tui.state.session import Session
from reviewer.tui.state.verdict_saving import run_name, save_marks


def fault_form(session: Session, run: RunSummary, shown_since: float) -> Form:
    guard = VerdictGuard(session, run, shown_since)
    rule_id = session.focus.rule_id
    whole = session.workspace.run(run.id)
    turns = {str(number): f"Turn {number}" for number in range(1, whole.answers + 1)}
    profile_paths = [f"profile.{key}" for turn in whole.turns for key in turn.profile or {}]
    paths = [*session.workspace.rules[rule_id].looks_at, "reply", "route", *profile_paths]
    suggested = next((fault.turn for fault in session.focus.faults(rule_id)), None)
    marked = str(marked_turn(session) or suggested)
    fields: dict[str, Field] = {
        "Comment": TextInput(placeholder="Optional"),
        "Turn": Choice({"": "No one turn"} | turns, marked if marked in turns else ""),
        "Field": Choice({"": "No one field"} | {path: path for path in paths}),
        "Failure mode": mode_input(session),
    }

    def save(values: Values) -> None:
        guard.check()
        turn = int(values["Turn"]) if values["Turn"] else None
        comment, field = values["Comment"].strip(), values["Field"] or None
        sampled = session.queue.is_sample
        mark = Mark(run, "broken", comment=comment, rule=rule_id, turn=turn, field=field, sampled=sampled)
        save_marks(session, [replace(mark, tags=typed_tags(values))], marked_turn(session))

    return Form(f"Broken: where is the fault in {run_name(session, run, rule_id)}?", fields, save)
