"""Putting an answer right."""

from typing import TYPE_CHECKING, Any

from textual.screen import Screen

from reviewer.basics.errors import UserError
from reviewer.review.marking import Mark
from reviewer.tui.panes.conversation.marked_turn import marked_turn
from reviewer.tui.screens.review.review_layout import ReviewLayout, review_action
from reviewer.tui.state.verdict_saving import judgeable_run, move_on, record
from reviewer.tui.terminal.presses import now

if TYPE_CHECKING:
    from reviewer.tui.dialogs.remarks.correction_subject import CorrectionSubject


class CorrectionActions(ReviewLayout):
    @review_action
    def action_correct(self) -> Screen[Any]:
        from reviewer.tui.dialogs.remarks.correction_form import CorrectionForm

        subjects = self._subjects()
        if self.session.follows_break:
            subjects = dict(reversed(subjects.items()))
        if not subjects:
            raise UserError("The agent sent nothing in this run, so there is nothing to put right.")
        return CorrectionForm(self.session.workspace, subjects, self._save_correction)

    def _subjects(self) -> dict[str, "CorrectionSubject"]:
        """The run under the cursor, and then the one just judged."""
        from reviewer.tui.dialogs.remarks.correction_subject import CorrectionSubject, just_judged

        session, subjects, before = self.session, {}, just_judged(self.session)
        if before is None or (session.run is not None and session.run.status != "failed"):
            run, since = judgeable_run(session), self.conversation.run_drawn_at() or now()
            here = CorrectionSubject(session, run, session.focus.rule_id, marked_turn(session), since)
            subjects[f"This run: {here.name}"] = here
        if before is not None:
            subjects[f"The one just judged: {before.name}"] = before
        return {name: subject for name, subject in subjects.items() if subject.messages}

    def _save_correction(self, mark: Mark) -> None:
        from reviewer.review.correction_cautions import correction_notes

        session = self.session
        (event,) = record(session, [mark])
        if (mark.run, event.rule) == (session.run, session.focus.rule_id):
            session.turn = event.turn
            move_on(session, [(mark.run, event.rule)], "Saved as broken:")
        replaces, *cautions = correction_notes(session.workspace, event)
        said = " ".join(["Saved as broken.", replaces, *cautions, "w edits it, u undoes."])
        session.say(said, "caution" if cautions else "dim")
        session.last_judged, session.last_turn = (mark.run.id, event.rule), event.turn
        session.break_notice = session.notice
