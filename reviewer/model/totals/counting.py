"""Which of a case's runs count. docs/versions.md gives the rules."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Case
from reviewer.model.totals.standing import BY_CLOCK


class CountedRuns(NamedTuple):
    whole: list[RunSummary]
    failed: list[RunSummary]  # those that no retry has made up for


@dataclass(frozen=True)
class Counting:
    """All but `import_names` hold hashes of agent versions."""

    pinned: frozenset[str] | None = None  # if set, no other version counts
    asked_for: frozenset[str] | None = None  # what `run` last asked for; None in a store with no record of that
    recorded: frozenset[str] = frozenset()  # those that ship with the suite
    logs: frozenset[str] = frozenset()  # imported under no name
    import_names: Mapping[str, str] = field(default_factory=dict)  # the other imported versions, each with its name

    @property
    def has_imports(self) -> bool:
        return bool(self.logs or self.import_names)

    def runs(self, runs: Sequence[RunSummary], case: Case) -> CountedRuns:
        if self.pinned is not None:
            runs = [run for run in runs if run.agent in self.pinned]
        runs = sorted(runs, key=BY_CLOCK)
        if not self.has_imports:
            return self._made_by_run(runs, case)
        # What an imported run was told is in the run, so an edit to its case does not outdate it.
        logs = [run for run in runs if run.agent in self.logs]
        named = [run for run in runs if run.agent in self.import_names]
        made = self._made_by_run([run for run in runs if not self.is_imported(run)], case)
        if named and made.whole and made.whole[-1].clock > named[-1].clock:
            named = []
        parts = (made, _newest(named, lambda run: self.import_names[run.agent]), _newest(logs, lambda run: ""))
        whole = sorted((run for part in parts for run in part.whole), key=BY_CLOCK)
        return CountedRuns(whole, [run for part in parts for run in part.failed])

    def is_imported(self, run: RunSummary) -> bool:
        return run.agent in self.logs or run.agent in self.import_names

    def _made_by_run(self, runs: list[RunSummary], case: Case) -> CountedRuns:
        runs = [run for run in runs if run.input == case.input]
        if self.asked_for is not None:
            # A recording stands in until the case is run. The gate does not take it.
            own = [run for run in runs if run.agent in self.asked_for]
            runs = [run for run in runs if run.agent in self.recorded - self.asked_for] + own
        return _newest(runs, lambda run: run.agent)


def _newest(runs: list[RunSummary], version_of: Callable[[RunSummary], str]) -> CountedRuns:
    """The runs of the version that comes last. One that only failed hides no runs, but its failures are shown."""
    answered = [run for run in runs if run.status != "failed"]
    newest = version_of(answered[-1]) if answered else None
    whole = [run for run in answered if version_of(run) == newest]
    if len(answered) == len(runs):
        return CountedRuns(whole, [])
    latest = version_of(runs[-1])
    return CountedRuns(whole, _not_made_up_for([run for run in runs if version_of(run) == latest]))


def _not_made_up_for(runs: list[RunSummary]) -> list[RunSummary]:
    answered = [(run.agent, run.repeat) for run in runs if run.status != "failed"]
    done = set(answered)
    failed = {(run.agent, run.repeat): run for run in runs if (run.agent, run.repeat) not in done}
    # Two processes may both have made one repeat. The spare run stands in for a failed one, as it does for `run`.
    spare = len(answered) - len(done)
    return [failed[repeat] for repeat in sorted(failed)][spare:]
