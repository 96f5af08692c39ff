"""What a dialog checks before it saves a verdict."""

from reviewer.basics.text import one_line
from reviewer.model.run_summary import RunSummary
from reviewer.review.suite_editing import ChangedMeanwhile
from reviewer.tui.state.session import Session


class VerdictGuard:
    """Made when the dialog opens, over a run that has been on screen since `shown_since`."""

    def __init__(
        self, session: Session, run: RunSummary, shown_since: float, rule_id: str = "", save_key: str = "Enter"
    ) -> None:
        self._session, self._run, self._shown_since = session, run, shown_since
        self._rule_id, self._save_key = rule_id or session.focus.rule_id, save_key
        self._wording = session.workspace.wording(run.address, self._rule_id)

    def check(self) -> None:
        """Raises UserError if the run could not have been read, and once for each change to its rule or case."""
        workspace, run = self._session.workspace, self._run
        self._session.presses.require_seen("run", self._shown_since)
        before, self._wording = self._wording, workspace.wording(run.address, self._rule_id)
        if self._wording is not None and self._wording != before:
            expected = f"Expected: {one_line(self._wording.expect, 300)}\n" if self._rule_id == run.rule else ""
            raise ChangedMeanwhile(
                f"Not saved: the rule or case changed on disk meanwhile.\nRule: {one_line(self._wording.text, 300)}\n"
                f"{expected}Press {self._save_key} again if your verdict still holds."
            )
