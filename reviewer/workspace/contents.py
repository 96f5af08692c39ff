"""What a suite and its store hold, case by case. Code that only reads takes this, and not the whole Workspace."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from reviewer.agents.system_prompt import prompt_hash
from reviewer.basics.errors import Problem
from reviewer.model.address import CaseAddress
from reviewer.model.mode_names import ModeNames
from reviewer.model.notes import NO_NOTES, RunNotes, noting_by_run, noting_of, run_notes
from reviewer.model.run import AgentVersion, Run
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Case, Rule, Suite
from reviewer.model.totals.counting import Counting
from reviewer.model.totals.standing import UNREVIEWED, Standing, Standings, flag_of, in_force, standings
from reviewer.model.verdict import Event
from reviewer.model.verdict_identity import Wording
from reviewer.storage.agent_versions import AgentVersions
from reviewer.storage.store import Store
from reviewer.workspace.badly_played import as_failed, marks_in
from reviewer.workspace.indexed_suite import IndexedCases
from reviewer.workspace.reviewers import Spellings
from reviewer.workspace.saved_results import SavedResults


class Contents:
    def __init__(self, suite: Suite, store: Store, saved: SavedResults | None = None) -> None:
        self.counting = Counting()  # which runs count
        self._saved = saved  # until the suite or the store is replaced
        self._spellings = Spellings()
        self._standings: dict[CaseAddress, Standings] = {}
        self._mode_names: ModeNames | None = None
        self._places: dict[CaseAddress, int] = {}
        self._take_suite(suite)
        self._take_store(store)

    @property
    def saved(self) -> SavedResults | None:
        """The results in the index, for as long as they hold."""
        saved = self._saved
        holds = saved and (saved.sums.counting, saved.sums.judgements) == (self.counting, self.store.judgements.taken)
        return saved if holds else None

    @property
    def places(self) -> Mapping[CaseAddress, int]:
        """Of the cases, in the suite's order."""
        self._places = self._places or {address: place for place, address in enumerate(self.cases)}
        return self._places

    # Runs

    @property
    def problems(self) -> list[Problem]:
        """Stored files that could not be read in full."""
        return self.store.problems

    @property
    def summaries(self) -> Mapping[str, RunSummary]:
        return self.store.runs.summaries

    @property
    def addresses(self) -> list[CaseAddress]:
        """Of every case that has runs, in the suite or not."""
        return self.store.runs.summaries.addresses()

    @property
    def gone(self) -> list[CaseAddress]:
        """Of the cases that have runs and are not in the suite."""
        addresses = filter(self.runs_of, self._may_be_strays()) if self._saved else self.addresses
        return [address for address in addresses if address not in self.cases]

    def stored_addresses(self) -> list[CaseAddress]:
        """Of every case that has runs or events."""
        return list(dict.fromkeys([*self.addresses, *self.store.verdicts.events.addresses()]))

    @property
    def versions(self) -> AgentVersions:
        return self.store.runs.versions

    def agent(self, version: str) -> AgentVersion:
        return self.versions.agent(version)

    def run(self, run_id: str) -> Run:
        run = self.store.runs.load(run_id)
        mark = self.badly_played(run.address).get(run_id)
        return as_failed(run, mark) if mark else run

    def runs_of(self, address: CaseAddress) -> list[RunSummary]:
        """Of every agent version, and of every way that the case was ever written."""
        return list(self.store.runs.summaries.of_case(address))

    def is_of_case(self, run: RunSummary) -> bool:
        """Whether it is a run of its case as that now stands in the suite."""
        if run.address not in self.cases:
            return False
        _, case = self.cases[run.address]
        return case.input == run.input or self.counting.is_imported(run)

    # What people said

    @property
    def events(self) -> Iterable[Event]:
        return self._spellings.unified(self.store.verdicts.events.values())

    @property
    def unindexed_events(self) -> list[Event]:
        return self._spellings.unified(self.store.verdicts.events.unindexed)

    def stray_events(self) -> Iterable[Event]:
        """At least all those of each case that `is_stray`."""
        if self._saved is None:
            return self.events
        return [event for address in self._may_be_strays() for event in self._said_of(address)]

    def is_stray(self, address: CaseAddress) -> bool:
        """Whether something in the case was said of a run, or under a rule, that is not there."""
        return any(
            event.rule not in self.rules or event.run not in self.summaries
            for event in self._said_of(address)
            if event.verdict
        )

    def _may_be_strays(self) -> list[CaseAddress]:
        """Those that have left the suite are among them."""
        return list(dict.fromkeys([*self._saved.sums.strays, *sorted(self._saved.changed)])) if self._saved else []

    def events_of(self, address: CaseAddress) -> list[Event]:
        """All that people did to a case and its runs, undone or not."""
        events = self._said_of(address)
        if address in self.cases and self.counting.has_imports:
            return [self._under_todays_wording(event) for event in events]
        return events

    def wording(self, address: CaseAddress, rule_id: str) -> Wording | None:
        """What a run of this case is now judged against under this rule. None if either is gone."""
        if address not in self.cases or rule_id not in self.rules:
            return None
        rule, case = self.cases[address]
        return Wording.of(rule, case) if rule.id == rule_id else Wording.of_other_rule(self.rules[rule_id], case)

    def wording_id(self, address: CaseAddress, rule_id: str) -> str | None:
        if (address, rule_id) not in self._wording_ids:
            wording = self.wording(address, rule_id)
            self._wording_ids[address, rule_id] = wording.id if wording else None
        return self._wording_ids[address, rule_id]

    def standings(self, address: CaseAddress, only: Sequence[RunSummary] | None = None) -> Standings:
        """With `only`, it is true of those runs alone, which spares the work for all other agent versions."""
        if not self.store.verdicts.events.of_case(address):
            return {}
        if only is not None and len(only) < len(self.store.runs.summaries.of_case(address)):
            return self._work_out_standings(address, self._events_bearing_on(address, only))
        if address not in self._standings:
            self._standings[address] = self._work_out_standings(address, self.events_of(address))
        return self._standings[address]

    def standing(self, run: RunSummary, rule_id: str | None = None) -> Standing:
        return self.standings(run.address).get(rule_id or run.rule, {}).get(run.id, UNREVIEWED)

    def covers(self, rule: Rule, run: RunSummary) -> bool:
        """Whether the rule is meant for this run, before its `when` is asked."""
        return rule.id == run.rule or rule.applies_to == "all"

    def other_standings(self, run: RunSummary) -> dict[str, Standing]:
        """Under each rule but that of its case, where someone has judged it so."""
        by_rule = self.standings(run.address).items()
        return {rule_id: by_run[run.id] for rule_id, by_run in by_rule if rule_id != run.rule and run.id in by_run}

    def flag(self, address: CaseAddress) -> Event | None:
        """The flag that says that the case is a wrong test, if it has one."""
        events = [event for event in self._said_of(address) if event.type in ("flag", "unflag", "undo")]
        wording = self.wording_id(address, address.rule) if events else None
        return flag_of(in_force(events), wording) if wording else None

    def badly_played(self, address: CaseAddress) -> dict[str, Event]:
        """The marks on this case's runs, by run."""
        return self._badly_played.get(address, {})

    def notes(self, run: RunSummary, by: str | None = None) -> RunNotes:
        """Its notes and failure modes, under any rule. With `by`, that person's alone, as blind mode wants."""
        if not self.has_notes(run.address):
            return NO_NOTES
        standings = (by_run[run.id] for by_run in self.standings(run.address).values() if run.id in by_run)
        events = noting_of(run.id, self._noting[run.address], standings)
        return run_notes([event for event in events if by in (None, event.reviewer)], self.mode_names)

    @property
    def noted_cases(self) -> set[CaseAddress]:
        """No other has a note or a failure mode."""
        return self.store.verdicts.digest.noted

    def has_notes(self, address: CaseAddress) -> bool:
        if address not in self.noted_cases:
            return False
        if address not in self._noting:
            self._noting[address] = noting_by_run(in_force(self._said_of(address)))
        return bool(self._noting[address])

    @property
    def mode_names(self) -> ModeNames:
        if self._mode_names is None:
            said = (event for address in self.store.verdicts.digest.naming for event in self._said_of(address))
            self._mode_names = ModeNames(in_force(event for event in said if event.tags or event.type == "undo"))
        return self._mode_names

    def _said_of(self, address: CaseAddress) -> list[Event]:
        return self._spellings.unified(self.store.verdicts.events.of_case(address))

    def _events_bearing_on(self, address: CaseAddress, runs: Sequence[RunSummary]) -> list[Event]:
        outputs = {run.output for run in runs}
        alike = {run.id for run in self.runs_of(address) if run.output in outputs}
        return [event for event in self.events_of(address) if event.run in alike or event.type == "undo"]

    def _work_out_standings(self, address: CaseAddress, events: list[Event]) -> Standings:
        wording_of = partial(self.wording_id, address)
        return standings(in_force(events), self.runs_of(address), wording_of, self.counting.asked_for or ())

    def _under_todays_wording(self, event: Event) -> Event:
        """An imported run holds what it was told, so an edit to its case's messages leaves its verdicts standing."""
        run, today = self.summaries.get(event.run), self.wording_id(event.address, event.rule)
        if run is None or event.wording == today or not self.counting.is_imported(run):
            return event
        judged, (_, case) = self.store.verdicts.wording(event.wording), self.cases[event.address]
        if judged is None or replace(judged, input=case.input).id != today:
            return event
        return replace(event, wording=today)

    # Keeping up with the suite and the store

    def let_go(self) -> None:
        """Frees what was read and worked out. It is for going through a store whose index is being written."""
        self.store.let_go()
        for known in (self._standings, self._noting, self._wording_ids):
            known.clear()
        for address in self._badly_played:
            self._follow_badly_played(address)

    def _take_suite(self, suite: Suite) -> None:
        self.suite = suite
        self.prompt_hash = prompt_hash(suite)
        self.rules: dict[str, Rule] = {rule.id: rule for rule in suite.accepted}
        self.general_rules = [rule for rule in suite.accepted if rule.applies_to == "all"]
        self.cases: Mapping[CaseAddress, tuple[Rule, Case]]
        if any(rule.lazy_cases is not None for rule in suite.accepted):
            self.cases = IndexedCases(self.rules)
        else:
            self.cases = {
                CaseAddress.of(rule.id, case.id): (rule, case) for rule in suite.accepted for case in rule.cases
            }
        self._wording_ids: dict[tuple[CaseAddress, str], str | None] = {}
        self._places = {}

    def _take_store(self, store: Store) -> None:
        self.store = store
        self._noting: dict[CaseAddress, dict[str, list[Event]]] = {}  # then by run
        self._badly_played: dict[CaseAddress, dict[str, Event]] = {}  # then by run
        self._mode_names = None
        self._note_what_is_new()
        for address in store.verdicts.digest.played:
            self._follow_badly_played(address)

    def _note_what_is_new(self) -> set[CaseAddress]:
        """Returns the cases that it changed."""
        runs, events, digest = self.store.runs.summaries, self.store.verdicts.events, self.store.verdicts.digest
        changed = runs.changed | events.changed
        self._spellings.learn(digest.earliest.values())
        if events.changed & digest.naming:
            self._mode_names = None
        runs.changed, events.changed = set(), set()
        if self._saved:
            self._saved.changed |= changed
        for address in changed:
            self._standings.pop(address, None)
            self._noting.pop(address, None)
        for address in changed & digest.played:
            self._follow_badly_played(address)
        return changed

    def _follow_badly_played(self, address: CaseAddress) -> None:
        """Changes the summaries themselves, so that no total, queue, batch or export can miss a mark."""
        before, self._badly_played[address] = self.badly_played(address), marks_in(self._said_of(address))
        for run in self.runs_of(address):
            if run.id in self._badly_played[address]:
                run.status = "failed"
            elif run.id in before:
                run.status = self.store.runs.load(run.id).status
