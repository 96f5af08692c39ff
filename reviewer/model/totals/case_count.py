"""What one case adds to the totals of the rules. Few kinds occur, so the index can keep how often each does."""

from typing import NamedTuple

from reviewer.model.totals.tally import Outcome


class CaseCount(NamedTuple):
    is_flagged: bool
    is_hunted: bool
    outcome: Outcome
    runs: int  # that someone should review
    reviewed: int
    stale: int
    versions: frozenset[str]
    kept_of_decided: tuple[int, int]  # runs, for the chance that several repeats are all kept
    also_breaks: tuple[tuple[str, int], ...]  # other rules, each with how many runs break it
    has_stale_breaks: bool

    @property
    def is_unrun(self) -> bool:
        return not self.versions and not self.is_flagged

    @property
    def is_notable(self) -> bool:
        """Whether some page may name the case, which the totals alone would not let it do."""
        return bool(self.also_breaks) or self.has_stale_breaks or self.is_unrun
