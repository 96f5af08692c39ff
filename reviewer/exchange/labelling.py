"""Joins runs to their verdicts and comments, a case at a time, so that no more than one transcript is held."""

from collections.abc import Iterator
from copy import copy
from functools import partial

from reviewer.formats.key_removal import agent_without_keys
from reviewer.model.address import CaseAddress
from reviewer.model.labelled import AgentRequest, LabelledRun
from reviewer.model.run_summary import RunSummary
from reviewer.model.totals.standing import BY_CLOCK, UNREVIEWED, Standing, flag_of, in_force, standings
from reviewer.model.verdict import Event
from reviewer.model.verdict_identity import Wording
from reviewer.workspace.workspace import Workspace


class Snapshot:
    """The workspace as it was at one moment. Quick to take, and safe to read in a thread while the app goes on."""

    def __init__(self, workspace: Workspace) -> None:
        # A workspace replaces its suite and its store when they change, so a shallow copy keeps today's.
        self.workspace = copy(workspace)
        self.runs: dict[CaseAddress, list[RunSummary]] = {address: [] for address in workspace.cases}
        for run in workspace.summaries.values():
            self.runs.setdefault(run.address, []).append(run)
        self.events = {address: list(workspace.events_of(address)) for address in self.runs}
        self.current = _current_request(workspace)

    def cases(self) -> Iterator["CaseLabels"]:
        """In the suite's order, then those that have left it."""
        for address, runs in self.runs.items():
            if runs:
                yield CaseLabels(self.workspace, address, runs, self.events[address])


def _current_request(workspace: Workspace) -> AgentRequest | None:
    if workspace.current is None:
        return None
    agent = workspace.current.version
    request = next(each for each in workspace.versions.asked_for() if each.version == agent.version)
    return AgentRequest(agent=agent_without_keys(agent), request=request)


class CaseLabels:
    """One case's runs with their verdicts. It avoids the workspace's caches, which would grow with every run."""

    def __init__(self, workspace: Workspace, address: CaseAddress, runs: list[RunSummary], events: list[Event]) -> None:
        self.address = address
        self._workspace = workspace
        self._runs = sorted(runs, key=BY_CLOCK)
        events = in_force(events)
        self._standings = standings(
            events, runs, partial(workspace.wording_id, address), workspace.counting.asked_for or ()
        )
        wording = workspace.wording_id(address, address.rule)
        self._flag = flag_of(events, wording) if wording else None
        self._history: dict[tuple[str, str], list[Event]] = {}
        for event in events:
            self._history.setdefault((event.run, event.rule), []).append(event)

    def __iter__(self) -> Iterator[tuple[RunSummary, str, Standing]]:
        """Each run under its case's rule, and then under each other rule that it was judged under."""
        for run in self._runs:
            yield run, run.rule, self._standings.get(run.rule, {}).get(run.id, UNREVIEWED)
            for rule_id, by_run in self._standings.items():
                if rule_id != run.rule and run.id in by_run:
                    yield run, rule_id, by_run[run.id]

    def labelled(self, run: RunSummary, rule_id: str, standing: Standing) -> LabelledRun:
        workspace, store = self._workspace, self._workspace.store
        wording = workspace.wording_id(self.address, rule_id)
        history = self._history.get((run.id, rule_id), [])
        others = [by_run.get(run.id, UNREVIEWED) for other, by_run in self._standings.items() if other != rule_id]
        return LabelledRun(
            suite=workspace.suite,
            run=workspace.run(run.id),
            agent=workspace.agent(run.agent),
            rule_id=rule_id,
            rule=workspace.rules.get(rule_id),
            own_rule=workspace.rules.get(run.rule),
            case=workspace.cases[self.address][1] if self.address in workspace.cases else None,
            wording=wording,
            standing=standing,
            breaks_another=any(other.verdict in ("broken", "disputed") for other in others),
            flag=self._flag,
            history=history,
            old_wordings=self._stored_wordings({event.wording for event in history if event.wording != wording}),
            judgements=store.judgements.of(wording, run.output) if wording and run.status != "failed" else [],
        )

    def _stored_wordings(self, ids: set[str]) -> dict[str, Wording]:
        stored = {key: self._workspace.store.verdicts.wording(key) for key in ids if key}
        return {key: wording for key, wording in stored.items() if wording}
