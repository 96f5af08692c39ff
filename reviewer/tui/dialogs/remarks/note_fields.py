"""What the forms for a note, a fault and a failure mode have in common."""

from typing import NamedTuple

from textual.suggester import SuggestFromList

from reviewer.basics.errors import UserError
from reviewer.basics.text import count
from reviewer.model.notes import RunNotes
from reviewer.model.run_summary import RunSummary
from reviewer.tui.dialogs.common.form import Field, Values
from reviewer.tui.dialogs.common.form_fields import Choice, TextInput
from reviewer.tui.drawing.pieces import safe
from reviewer.tui.panes.conversation.marked_turn import marked_turn
from reviewer.tui.state.session import Session
from reviewer.tui.state.verdict_saving import judgeable_run, run_name
from reviewer.workspace.failure_modes import FailureModes


class Subject(NamedTuple):
    run: RunSummary
    rule_id: str


class Subjects:
    """The run under the cursor with the rule in focus, or the one just judged, which the cursor has left."""

    def __init__(self, session: Session, just_judged_first: bool = False) -> None:
        self._session = session
        run_id, rule_id = session.last_judged or ("", "")
        run = session.workspace.summaries.get(run_id)
        self.previous = Subject(run, rule_id) if run else None
        if self.previous and (session.run is None or (just_judged_first and session.run.status == "failed")):
            self.here = self.previous
        else:
            self.here = Subject(judgeable_run(session), session.focus.rule_id)
        self.first = self.previous if self.previous and just_judged_first else self.here

    def fields(self) -> dict[str, Field]:
        """Even with one choice, so that Tab always takes as many presses to reach the fields below."""
        if self.previous is None or self.previous == self.here:
            return {"On": Choice({"here": "This run"})}
        this = f"This rule: {self.here.rule_id}" if self.previous.run is self.here.run else "This run"
        just_judged = f"The one just judged: {run_name(self._session, *self.previous)}"
        chosen = "here" if self.first == self.here else "previous"
        return {"On": Choice({"here": this, "previous": just_judged}, chosen)}

    def chosen(self, values: Values) -> Subject:
        return self.previous if self.previous and values.get("On") == "previous" else self.here

    def marked_turn(self, subject: Subject) -> int | None:
        """The turn that the screen marks, or marked when the verdict was given."""
        session = self._session
        return marked_turn(session) if subject == (session.run, session.focus.rule_id) else session.last_turn

    def point_at(self, subject: Subject, turn: int | None) -> None:
        """A correction or a pin that follows a note is most likely for the note's turn."""
        session = self._session
        if turn is None or turn == self.marked_turn(subject):
            return
        if subject == (session.run, session.focus.rule_id):
            session.turn, session.reading.spot = turn, None
        else:
            session.last_turn = turn

    def chosen_turn(self, values: Values, filled_in: int | None) -> int | None:
        """A turn that was filled in for one run says nothing about the other."""
        subject = self.chosen(values)
        if subject != self.first and values["Turn"].strip() == str(filled_in or ""):
            return self.marked_turn(subject)
        return typed_turn(self._session, subject.run, values)


def whose_notes(session: Session) -> str | None:
    """Blind mode shows the reviewer's own alone. None is everyone's."""
    return session.workspace.reviewer if session.queue.blind else None


def notes_in_view(session: Session, run: RunSummary) -> RunNotes:
    return session.workspace.notes(run, whose_notes(session))


def modes_in_view(session: Session) -> FailureModes:
    return session.workspace.failure_modes(whose_notes(session))


def mode_input(session: Session) -> TextInput:
    names = [safe(mode.name) for mode in modes_in_view(session).ranked]
    field = TextInput(placeholder="Optional: a name for this kind of mistake" + (". → completes it" if names else ""))
    field.suggester = SuggestFromList(names, case_sensitive=False)
    return field


def typed_tags(values: Values) -> tuple[str, ...]:
    return (values["Failure mode"],) if values["Failure mode"].strip() else ()


def turn_input(session: Session, run: RunSummary, turn: int | None) -> TextInput:
    last = session.workspace.run(run.id).answers
    field = TextInput(str(turn or ""), f"Optional: a number up to {last}")
    field.select_on_focus = True  # so that a digit replaces it
    return field


def typed_turn(session: Session, run: RunSummary, values: Values) -> int | None:
    if run.id not in session.workspace.summaries:
        raise UserError("Not saved: this run is no longer on disk.")
    typed, last = values["Turn"].strip(), session.workspace.run(run.id).answers
    if typed and typed not in map(str, range(1, last + 1)):
        raise UserError(f"This run has {count(last, 'turn')}. Give a turn's number, or leave Turn empty.")
    return int(typed) if typed else None
