"""Which of a case's runs count. docs/versions.md gives the rules."""

from collections.abc import Callable, Container, Mapping, Sequence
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
    """All but `set_aside` and `import_names` hold hashes of agent versions."""

    pinned: frozenset[str] | None = None  # if set, no other version counts
    asked_for: frozenset[str] | None = None  # what `run` last asked for; None in a store with no record of that
    recorded: frozenset[str] = frozenset()  # those that ship with the suite
    set_aside: frozenset[str] = frozenset()  # the ids of recorded runs that give way to another recording
    logs: frozenset[str] = frozenset()  # imported under no name
    import_names: Mapping[str, str] = field(default_factory=dict)  # the other imported versions, each with its name

    @property
    def has_imports(self) -> bool:
        return bool(self.logs or self.import_names)

    def runs(self, runs: Sequence[RunSummary], case: Case) -> CountedRuns:
        runs = sorted((run for run in runs if self.pinned is None or run.agent in self.pinned), key=BY_CLOCK)
        made = self._made_by_run(runs, case)
        if not self.has_imports:
            return made
        # What an imported run was told is in the run, so an edit to its case does not outdate it.
        named, logs = self._named_import(runs, made), self._logs(runs)
        whole = sorted(made.whole + named.whole + logs.whole, key=BY_CLOCK)
        return CountedRuns(whole, made.failed + named.failed + logs.failed)

    def is_imported(self, run: RunSummary) -> bool:
        return run.agent in self.logs or run.agent in self.import_names

    def _made_by_run(self, runs: list[RunSummary], case: Case) -> CountedRuns:
        runs = [run for run in runs if run.input == case.input and not self.is_imported(run)]
        own = {run.agent for run in runs} - self.recorded if self.asked_for is None else self.asked_for
        # A recording stands in until the case is run, even if it is the newer. The gate does not take it.
        recordings = [run for run in _by_versions(runs, self.recorded - own) if run.id not in self.set_aside]
        return _newest(recordings + _by_versions(runs, own), lambda run: run.agent)

    def _named_import(self, runs: list[RunSummary], made: CountedRuns) -> CountedRuns:
        named = _by_versions(runs, self.import_names)
        was_run_since = named and made.whole and made.whole[-1].clock > named[-1].clock
        return _newest([] if was_run_since else named, lambda run: self.import_names[run.agent])

    def _logs(self, runs: list[RunSummary]) -> CountedRuns:
        return _newest(_by_versions(runs, self.logs), lambda run: "all logs are one version")


def _by_versions(runs: list[RunSummary], versions: Container[str]) -> list[RunSummary]:
    return [run for run in runs if run.agent in versions]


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
