"""Results by case, rule and suite. Each is worked out once, and again only when something under it changes."""

from collections.abc import Sequence
from dataclasses import replace

from reviewer.basics.garbage_collector import no_collection
from reviewer.model.address import CaseAddress
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Rule
from reviewer.model.totals.results import CaseResult, RuleResult, SuiteResult
from reviewer.model.totals.standing import UNREVIEWED, Standing
from reviewer.model.verdict import RunVerdict, Source
from reviewer.workspace.change_log import ChangeLog, Changes
from reviewer.workspace.contents import Contents
from reviewer.workspace.suggestions import Suggestions


class Totals:
    """`by` is always whose word to go by."""

    def __init__(self, contents: Contents, suggestions: Suggestions, log: ChangeLog) -> None:
        self._contents, self._suggestions, self._changes = contents, suggestions, Changes(log)
        self._cases: dict[Source, dict[CaseAddress, CaseResult]] = {}
        self._rules: dict[Source, dict[str, RuleResult]] = {}

    def of_case(self, address: CaseAddress, by: Source = "people") -> CaseResult:
        self._catch_up()
        known = self._cases.setdefault(by, {})
        if address not in known:
            known[address] = self._work_out(address, by)
        return known[address]

    def of_version(self, address: CaseAddress, version: str, by: Source = "people") -> CaseResult:
        """Over one agent version's runs, whether or not these count."""
        return self._work_out(address, by, version)

    def of_rule(self, rule: Rule, by: Source = "people") -> RuleResult:
        return self._by_rule(by)[rule.id]

    def of_suite(self, by: Source = "people", only: Sequence[Rule] = ()) -> SuiteResult:
        contents, by_rule = self._contents, self._by_rule(by)
        rules = [by_rule[rule.id] for rule in only] or list(by_rule.values())
        versions = sorted({version for rule in rules for version in rule.versions})
        agents = {version: contents.agent(version) for version in versions}
        return SuiteResult(contents.suite.name, contents.suite.note, by, rules, agents, contents.prompt_hash)

    def stale_breaks(self) -> dict[str, list[RunSummary]]:
        """By rule: the runs that count and were found to break it before a rewording, and have no verdict since."""
        found: dict[str, list[RunSummary]] = {}
        for case in (case for rule in self._by_rule("people").values() for case in rule.cases):
            for rule_id in case.stale_breaks:
                found.setdefault(rule_id, []).extend(case.stale_breaks[rule_id])
        return found

    def _by_rule(self, by: Source) -> dict[str, RuleResult]:
        self._catch_up()
        if by in self._rules:
            return self._rules[by]
        cases: dict[str, list[CaseResult]] = {rule_id: [] for rule_id in self._contents.rules}
        with no_collection():
            for address, (rule, _) in self._contents.cases.items():
                cases[rule.id].append(self.of_case(address, by))
            by_rule = {rule.id: RuleResult(rule, cases[rule.id]) for rule in self._contents.rules.values()}
        for case in self._cases.get(by, {}).values():
            for other in case.also_breaks:
                by_rule[other].note_other_case(case)
        self._rules[by] = by_rule
        return by_rule

    def _catch_up(self) -> None:
        for address in self._changes.take():
            for known in self._cases.values():
                known.pop(address, None)
            for by, by_rule in list(self._rules.items()):
                self._update_rules(by_rule, self.of_case(address, by))

    def _update_rules(self, by_rule: dict[str, RuleResult], case: CaseResult) -> None:
        replaced = by_rule[case.rule.id].update(case)
        for other in replaced.also_breaks | case.also_breaks:
            by_rule[other].note_other_case(case)

    def _work_out(self, address: CaseAddress, by: Source, version: str | None = None) -> CaseResult:
        contents, counting = self._contents, self._contents.counting
        if version is not None:
            counting = replace(counting, pinned=frozenset({version}), asked_for=None)
        rule, case = contents.cases[address]
        runs, failed = counting.runs(contents.runs_of(address), case)
        by_rule = contents.standings(address, only=runs)
        own = by_rule.get(rule.id, {})
        standings = [own.get(run.id, UNREVIEWED) for run in runs]
        verdicts: list[RunVerdict | None]
        if by == "people":
            verdicts = [standing.verdict for standing in standings]
        else:
            verdicts = [self._suggestions.verdict(run, by) for run in runs]
        routes = [self._suggestions.route(run) for run in runs]
        result = CaseResult(address, rule, case, runs, failed, standings, verdicts, routes, contents.flag(address))
        for rule_id, by_run in by_rule.items():
            if rule_id in contents.rules:
                _note_breaks(result, rule_id, by_run)
        return result


def _note_breaks(result: CaseResult, rule_id: str, standings: dict[str, Standing]) -> None:
    """The breaks that the case's own outcome does not show. A dispute stands as a break until it is settled."""
    is_own_rule = rule_id == result.rule.id
    for run in result.runs:
        standing = standings.get(run.id, UNREVIEWED)
        if standing.verdict in ("broken", "disputed") and not is_own_rule:
            result.also_breaks.setdefault(rule_id, []).append(run.id)
        elif standing.was_broken and not (is_own_rule and result.flag):
            result.stale_breaks.setdefault(rule_id, []).append(run)
