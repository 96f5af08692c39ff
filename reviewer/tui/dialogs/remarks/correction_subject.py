"""A run and a rule that a correction may be written for, and the message that it opens at."""

from reviewer.model.corrected_answer import AgentMessage, Correction, agent_messages, correction_in
from reviewer.model.run_summary import RunSummary
from reviewer.model.totals.standing import BY_CLOCK
from reviewer.review.corrections import corrected, message_at_fault
from reviewer.review.faults import faults
from reviewer.review.marking import Mark, why_not
from reviewer.tui.dialogs.remarks.verdict_guard import VerdictGuard
from reviewer.tui.panes.conversation.marked_turn import marked_message
from reviewer.tui.state.session import Session
from reviewer.tui.state.verdict_saving import run_name


class CorrectionSubject:
    def __init__(self, session: Session, summary: RunSummary, rule_id: str, turn: int | None, since: float) -> None:
        """`turn` is the one that the screen marked, and `since` is when the run came on screen."""
        self.summary, self.rule_id, self.name = summary, rule_id, run_name(session, summary, rule_id)
        self._session, self._turn = session, turn
        self._guard = VerdictGuard(session, summary, since, rule_id, save_key="Ctrl+S")
        self.run = run = session.workspace.run(summary.id)
        self.messages = [each for number in range(1, run.answers + 1) for each in agent_messages(run, number)]

    def opens_at(self) -> AgentMessage:
        """In the marked turn, or the last if the agent sent nothing in that one."""
        session, workspace = self._session, self._session.workspace
        suspected = [] if session.hides(self.summary, self.rule_id) else faults(workspace, self.summary, self.rule_id)
        messages = agent_messages(self.run, self._turn or 0) or agent_messages(self.run, self.messages[-1].turn)
        stepped_to = marked_message(session) if self.summary == session.run else None
        chosen = next((each for each in messages if each.place == stepped_to), None)
        mended = next(filter(self.earlier, messages), None)
        return chosen or mended or message_at_fault(workspace, self.run, messages, suspected)

    def earlier(self, message: AgentMessage) -> Correction | None:
        """The reviewer's latest correction of this message, under any rule or wording."""
        workspace = self._session.workspace
        standings = [workspace.standing(self.summary), *workspace.other_standings(self.summary).values()]
        latest = (each.stale_verdicts | each.opinions for each in standings)
        mine = [by_reviewer[workspace.reviewer] for by_reviewer in latest if workspace.reviewer in by_reviewer]
        corrections = (correction_in(self.run, event) for event in sorted(mine, key=BY_CLOCK, reverse=True))
        return next((each for each in corrections if each and each.of == message), None)

    def replaced_by(self, message: AgentMessage) -> AgentMessage | None:
        """A verdict holds one correction. This is the other message that the reviewer's present one is of."""
        workspace = self._session.workspace
        own = workspace.standing(self.summary, self.rule_id).opinions.get(workspace.reviewer)
        present = correction_in(self.run, own) if own else None
        return present.of if present and present.of != message else None

    def mark(self, correction: Correction) -> Mark:
        """With all else that the reviewer has said of the run. Raises UserError if it cannot be saved."""
        workspace = self._session.workspace
        own = workspace.standing(self.summary, self.rule_id).opinions.get(workspace.reviewer)
        mark = Mark(self.summary, "broken", rule=self.rule_id, sampled=self._session.queue.is_sample)
        if own:
            field = own.field if own.turn in (None, correction.of.turn) else None
            sampled = own.sampled or mark.sampled
            mark = Mark(self.summary, "broken", comment=own.comment, rule=self.rule_id, field=field, sampled=sampled)
        mark = corrected(workspace, mark, correction)
        self._guard.check()
        return mark


def just_judged(session: Session) -> CorrectionSubject | None:
    """None if that is what the cursor is on anyway."""
    run_id, rule_id = session.last_judged or ("", "")
    run = session.workspace.summaries.get(run_id)
    if (
        run is None
        or why_not(session.workspace, run, rule_id)
        or (run, rule_id) == (session.run, session.focus.rule_id)
    ):
        return None
    return CorrectionSubject(session, run, rule_id, session.last_turn, since=0)
