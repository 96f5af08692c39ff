"""Counts what the screen shows a slice at a time, as that may take reading every run from disk.

Whatever paints asks for totals with `patience=0`, and says so while they are incomplete.
"""

from time import monotonic

from reviewer.basics.errors import UserError
from reviewer.model.suite import Rule
from reviewer.model.verdict import Machine, Source
from reviewer.tui.state.session import Session
from reviewer.workspace.contents import Contents

RUNS_IN_A_SLICE = 300  # with no general rule. Each one adds to the work on a run, so the slices get thinner
_FEWEST_IN_A_SLICE = 5
SECONDS_IN_A_FRAME = 0.025  # the longest that a key waits
_SECONDS_BETWEEN_PAINTINGS = 0.5


def machines_on(contents: Contents, rule: Rule) -> list[Machine]:
    """Those that may have something to say of a general rule."""
    machines: list[Machine] = []
    if rule.checks or rule.cases:
        machines.append("checks")
    if contents.store.judgements.taken:
        machines.append("judge")
    if rule.cases and contents.counting.has_imports:
        machines.append("imported")
    return machines


class GradualCount:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._painted_at = 0.0
        self.is_complete = True

    def before_painting(self) -> None:
        """One slice, which starts with what has just changed."""
        self._painted_at = monotonic()
        self._count_a_slice()

    def go_on(self) -> bool:
        """Counts for a frame, and says whether it is time to paint again."""
        if self.is_complete:
            return False
        until = monotonic() + SECONDS_IN_A_FRAME
        try:
            while not self.is_complete and monotonic() < until:
                self._count_a_slice()
        except UserError:  # a stored file was taken away, and the next poll starts afresh
            self.is_complete = True
        return self.is_complete or monotonic() > self._painted_at + _SECONDS_BETWEEN_PAINTINGS

    def _count_a_slice(self) -> None:
        session, workspace = self._session, self._session.workspace
        runs = max(RUNS_IN_A_SLICE // (1 + len(workspace.general_rules)), _FEWEST_IN_A_SLICE)
        sources: list[Source] = ["people"] if workspace.general_rules else []
        complete = []
        if session.cursor.case is None and not session.queue.blind:
            complete.append(workspace.suspects.find(runs).complete)
            if session.rule and session.rule.applies_to == "all":
                sources += machines_on(workspace, session.rule)
        complete += [workspace.totals.tallies(by, runs).overall.is_complete for by in sources]
        self.is_complete = all(complete)
