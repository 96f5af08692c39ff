"""Results by case, rule and suite. Each is worked out once, and again only when something under it changes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import inf

from reviewer.basics.garbage_collector import no_collection
from reviewer.model.address import CaseAddress
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Rule
from reviewer.model.totals.results import CaseResult, RuleResult, SuiteResult
from reviewer.model.totals.standing import UNREVIEWED, Standing
from reviewer.model.verdict import RunVerdict, Source
from reviewer.workspace.change_log import ChangeLog, Changes
from reviewer.workspace.contents import Contents
from reviewer.workspace.rule_results import RuleResults
from reviewer.workspace.suggestions import Suggestions
from reviewer.workspace.tallies import Tallies


class Totals:
    """`by` is always whose word to go by."""

    def __init__(self, contents: Contents, suggestions: Suggestions, log: ChangeLog) -> None:
        self._contents, self._suggestions, self._log, self._changes = contents, suggestions, log, Changes(log)
        self._tallies: dict[Source, Tallies] = {}
        self._cases: dict[Source, dict[CaseAddress, CaseResult]] = {}
        self._rules: dict[Source, RuleResults] = {}

    def of_case(self, address: CaseAddress, by: Source = "people") -> CaseResult:
        self._catch_up()
        known = self._cases.setdefault(by, {})
        if address not in known:
            known[address] = self._work_out(address, by)
        return known[address]

    def of_version(self, address: CaseAddress, version: str, by: Source = "people") -> CaseResult:
        """Over one agent version's runs, whether or not these count."""
        return self._work_out(address, by, version)

    def of_rule(self, rule: Rule, by: Source = "people", patience: float = inf) -> RuleResult:
        result = self._by_rule(by)[rule.id]
        result.tally = self.tallies(by, patience).by_rule[rule.id]
        return result

    def of_suite(self, by: Source = "people", only: Sequence[Rule] = (), patience: float = inf) -> SuiteResult:
        """`patience` is the most runs to add to the rules' tallies now. Until these are complete, they say so."""
        contents, by_rule = self._contents, self._tallied(by, patience)
        rules = [by_rule[rule.id] for rule in only] or list(by_rule.values())
        drawn_on = by_rule.values() if any(rule.is_general for rule in rules) else rules
        versions = sorted({version for rule in drawn_on for version in rule.versions})
        agents = {version: contents.agent(version) for version in versions}
        return SuiteResult(contents.suite.name, contents.suite.note, by, rules, agents, contents.prompt_hash)

    def tallies(self, by: Source = "people", patience: float = inf) -> Tallies:
        """Without the results of the rules' own cases, which for a machine take checking all their runs at once."""
        if by not in self._tallies:
            self._tallies[by] = Tallies(self._contents, self._suggestions, Changes(self._log), by)
        with no_collection():
            self._tallies[by].go_on(partial(self.of_case, by=by), patience)
        return self._tallies[by]

    def stale_breaks(self) -> dict[str, list[RunSummary]]:
        """By rule: the runs that count and were found to break it before a rewording, and have no verdict since."""
        found: dict[str, list[RunSummary]] = {}
        for case in (
            self.of_case(each) for rule in self._by_rule("people").values() for each in rule.with_stale_breaks
        ):
            for rule_id in case.stale_breaks:
                found.setdefault(rule_id, []).extend(case.stale_breaks[rule_id])
        return found

    def _tallied(self, by: Source, patience: float) -> dict[str, RuleResult]:
        by_rule = self._by_rule(by)
        for rule_id, tally in self.tallies(by, patience).by_rule.items():
            by_rule[rule_id].tally = tally
        return by_rule

    def _by_rule(self, by: Source) -> dict[str, RuleResult]:
        self._catch_up()
        if by not in self._rules:
            saved = self._contents.saved if by == "people" else None
            with no_collection():
                self._rules[by] = RuleResults(self._contents, partial(self.of_case, by=by), saved)
        return self._rules[by].by_rule

    def _catch_up(self) -> None:
        for address in self._changes.take():
            for known in self._cases.values():
                known.pop(address, None)
            for rules in list(self._rules.values()):
                rules.count_again(address)

    def _work_out(self, address: CaseAddress, by: Source, version: str | None = None) -> CaseResult:
        contents, counting = self._contents, self._contents.counting
        if version is not None:
            counting = replace(counting, pinned=frozenset({version}), asked_for=None)
        rule, case = contents.cases[address]
        runs, failed = counting.runs(contents.runs_of(address), case)
        by_rule = contents.standings(address, only=runs)
        own = by_rule.get(rule.id, {})
        standings = [own.get(run.id, UNREVIEWED) for run in runs]
        verdicts, excused = self._verdicts(runs, standings, rule, by)
        if by == "judge" and not case.is_only_a_log and set(verdicts) == {"na"}:
            # The case was written to make its rule apply, so a judge's word alone does not take it out of the count.
            verdicts = [self._doubt_unless_excused(run) for run in runs]
        routes = [self._suggestions.route(run) for run in runs]
        flag = contents.flag(address)
        result = CaseResult(address, rule, case, runs, failed, standings, verdicts, routes, flag, excused)
        for rule_id, by_run in by_rule.items():
            if rule_id in contents.rules:
                _note_breaks(result, rule_id, by_run)
        return result

    def _verdicts(
        self, runs: list[RunSummary], standings: list[Standing], rule: Rule, by: Source
    ) -> tuple[list[RunVerdict | None], int]:
        """Of each run under its own rule, and how many of them are na only because of the rule's `when`."""
        given: list[RunVerdict | None]
        if by == "people":
            given = [standing.verdict for standing in standings]
        else:
            given = [self._suggestions.verdict(run, by) for run in runs]
        if not rule.when:
            return given, 0
        verdicts = [said or self._suggestions.excuse(run) for run, said in zip(runs, given, strict=True)]
        return verdicts, given.count(None) - verdicts.count(None)

    def _doubt_unless_excused(self, run: RunSummary) -> RunVerdict:
        is_excused = self._contents.standing(run).verdict == "na" or not self._suggestions.applies(run)
        return "na" if is_excused else "unsure"


def _note_breaks(result: CaseResult, rule_id: str, standings: dict[str, Standing]) -> None:
    """The breaks that the case's own outcome does not show. A dispute stands as a break until it is settled."""
    is_own_rule = rule_id == result.rule.id
    for run in result.runs:
        standing = standings.get(run.id, UNREVIEWED)
        if standing.verdict in ("broken", "disputed") and not is_own_rule:
            result.also_breaks.setdefault(rule_id, []).append(run.id)
        elif standing.was_broken and not (is_own_rule and result.flag):
            result.stale_breaks.setdefault(rule_id, []).append(run)
