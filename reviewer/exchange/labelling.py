"""Joins runs to their verdicts and comments, a case at a time, so that no more than one transcript is held."""

from collections.abc import Collection, Iterator
from copy import copy
from functools import partial

from reviewer.formats.key_removal import agent_without_keys
from reviewer.model.address import CaseAddress
from reviewer.model.labelled import AgentRequest, LabelledRun, RunChecks
from reviewer.model.mode_names import ModeNames
from reviewer.model.notes import noting_by_run, noting_of, run_notes
from reviewer.model.run_summary import RunSummary
from reviewer.model.totals.standing import BY_CLOCK, UNREVIEWED, Standing, flag_of, in_force, standings
from reviewer.model.verdict import Event, Judgement
from reviewer.model.verdict_identity import Wording
from reviewer.workspace.failure_modes import failure_modes
from reviewer.workspace.unaccepted_finds import unaccepted_finds
from reviewer.workspace.workspace import Workspace

_MOST_HELD = 1000  # runs


class Snapshot:
    """The workspace as it was at one moment. Quick to take, and safe to read in a thread while the app goes on."""

    def __init__(self, workspace: Workspace) -> None:
        # A workspace replaces its suite and its store when they change, so a shallow copy keeps today's.
        self.workspace = copy(workspace)
        self._names = workspace.mode_names
        self._mode_runs = {mode.name: len(mode.sightings) for mode in failure_modes(workspace).ranked}
        self.current = _current_request(workspace)
        finds = unaccepted_finds(workspace)
        self.runs_of_finds = sum(len(workspace.runs_of(address)) for address in finds)
        self._addresses = [address for address in (*workspace.cases, *workspace.gone) if address not in finds]
        # Nobody adds to a store whose index is being written, so its cases can wait there until they are reached.
        index = workspace.store.index
        self._copies = None if index and index.is_writable else {each: self._read(each) for each in self._addresses}

    def cases(self) -> Iterator["CaseLabels"]:
        """In the suite's order, then those that have left it."""
        held = 0
        for address in self._addresses:
            runs, events = self._read(address) if self._copies is None else self._copies[address]
            if runs:
                yield CaseLabels(self.workspace, address, runs, events, self._names, self._mode_runs)
            held += len(runs)
            if self._copies is None and held > _MOST_HELD:
                self.workspace.let_go()
                held = 0

    def _read(self, address: CaseAddress) -> tuple[list[RunSummary], list[Event]]:
        return self.workspace.runs_of(address), self.workspace.events_of(address)


def _current_request(workspace: Workspace) -> AgentRequest | None:
    if workspace.current is None:
        return None
    agent = workspace.current.version
    request = next(each for each in workspace.versions.asked_for() if each.version == agent.version)
    return AgentRequest(agent=agent_without_keys(agent), request=request)


class CaseLabels:
    """One case's runs with their verdicts. It avoids the workspace's caches, which would grow with every run."""

    def __init__(
        self,
        workspace: Workspace,
        address: CaseAddress,
        runs: list[RunSummary],
        events: list[Event],
        names: ModeNames,
        mode_runs: dict[str, int],
    ) -> None:
        self.address = address
        self._workspace, self._names, self._mode_runs = workspace, names, mode_runs
        self.runs = sorted(runs, key=BY_CLOCK)
        events = in_force(events)
        self._standings = standings(
            events, runs, partial(workspace.wording_id, address), workspace.counting.asked_for or ()
        )
        wording = workspace.wording_id(address, address.rule)
        self._flag = flag_of(events, wording) if wording else None
        self._noting = noting_by_run(events)
        self._history: dict[tuple[str, str], list[Event]] = {}
        for event in events:
            self._history.setdefault((event.run, event.rule), []).append(event)
        self._broken_under: dict[str, set[str]] = {}  # by run: the rules under which it is broken or disputed
        for rule_id, by_run in self._standings.items():
            for run_id, standing in by_run.items():
                if standing.verdict in ("broken", "disputed") or standing.was_broken:
                    self._broken_under.setdefault(run_id, set()).add(rule_id)
        self._last_read: RunChecks | None = None

    def __iter__(self) -> Iterator[tuple[RunSummary, str, Standing]]:
        """Each run under its case's rule, and then under each other rule that it was judged under."""
        for run in self.runs:
            for rule_id, standing in self.judged_under(run).items():
                yield run, rule_id, standing

    def judged_under(self, run: RunSummary) -> dict[str, Standing]:
        """Its case's rule, and then each other under which someone has said something of it."""
        judged = {rule_id: by_run[run.id] for rule_id, by_run in self._standings.items() if run.id in by_run}
        return {run.rule: UNREVIEWED} | judged

    def held_to(self, run: RunSummary, only: Collection[str] = ()) -> dict[str, Standing]:
        """Each rule that applies to it, or under which something was said of it. Its case's rule comes first."""
        general = self._workspace.general_rules if self._can_be_judged(run) else []
        candidates = dict.fromkeys([run.rule, *(rule.id for rule in general)], UNREVIEWED) | self.judged_under(run)
        return {
            rule_id: standing
            for rule_id, standing in candidates.items()
            if (not only or rule_id in only)
            and (standing is not UNREVIEWED or self._applies(run, rule_id) or self._judgements(run, rule_id))
        }

    def labelled(self, run: RunSummary, rule_id: str, standing: Standing) -> LabelledRun:
        workspace, checks = self._workspace, self._read(run)
        wording = workspace.wording_id(self.address, rule_id)
        history = self._history.get((run.id, rule_id), [])
        noting = noting_of(run.id, self._noting, self.judged_under(run).values())
        return LabelledRun(
            suite=workspace.suite,
            run=checks.run,
            agent=workspace.agent(run.agent),
            rule_id=rule_id,
            rule=workspace.rules.get(rule_id),
            own_rule=workspace.rules.get(run.rule),
            case=workspace.cases[self.address][1] if self.address in workspace.cases else None,
            wording=wording,
            standing=standing,
            breaks_another=any(other != rule_id for other in self._broken_under.get(run.id, ())),
            flag=self._flag,
            noted=run_notes(noting, self._names),
            noting=self._beyond_history(run, rule_id, noting),
            mode_runs=self._mode_runs,
            history=history,
            old_wordings=self._stored_wordings({event.wording for event in history if event.wording != wording}),
            judgements=self._judgements(run, rule_id),
            checks=checks,
            under_every_rule=partial(self._under_every_rule, run),
        )

    def _under_every_rule(self, run: RunSummary) -> list[LabelledRun]:
        return [self.labelled(run, rule_id, standing) for rule_id, standing in self.held_to(run).items()]

    def _beyond_history(self, run: RunSummary, rule_id: str, noting: list[Event]) -> list[Event]:
        elsewhere = [event for event in noting if event.run == run.id and event.rule != rule_id and not event.verdict]
        return elsewhere + self._names.renames_of(name for event in noting for name in event.tags)

    def _can_be_judged(self, run: RunSummary) -> bool:
        return run.status != "failed" and self._workspace.is_of_case(run)

    def _applies(self, run: RunSummary, rule_id: str) -> bool:
        rule = self._workspace.rules.get(rule_id)
        return rule is None or not rule.when or self._read(run).under(rule).verdict != "na"

    def _read(self, run: RunSummary) -> RunChecks:
        """A run's rules come one after another, so it is read once for all of them."""
        workspace = self._workspace
        if self._last_read is None or self._last_read.run.id != run.id:
            case = workspace.cases[self.address][1] if self._can_be_judged(run) else None
            self._last_read = RunChecks(
                workspace.suite, workspace.run(run.id), case, workspace.counting.is_imported(run)
            )
        return self._last_read

    def _judgements(self, run: RunSummary, rule_id: str) -> list[Judgement]:
        judgements = self._workspace.store.judgements
        if not judgements.taken or run.status == "failed":
            return []
        wording = self._workspace.wording_id(self.address, rule_id)
        return judgements.of(wording, run.output) if wording else []

    def _stored_wordings(self, ids: set[str]) -> dict[str, Wording]:
        stored = {key: self._workspace.store.verdicts.wording(key) for key in ids if key}
        return {key: wording for key, wording in stored.items() if wording}
