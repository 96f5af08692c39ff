"""What machines make of a run, and which rules apply to it. With no `rule_id`, a question is about its case's rule."""

from functools import lru_cache

from reviewer.model.address import CaseAddress
from reviewer.model.checking.checks import NOTHING_CHECKED, Checked, check_run
from reviewer.model.checking.conversation_facts import ConversationFacts
from reviewer.model.checking.failure import Failure
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Route, Rule
from reviewer.model.totals.tally import Verdicts
from reviewer.model.verdict import MACHINES, Judgement, Machine, RunVerdict, Source, Suggestion, Verdict
from reviewer.workspace.contents import Contents


class Suggestions:
    """A check reads the run from disk, so its result is remembered. No verdict or other run changes it."""

    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self._places = {rule.id: place for place, rule in enumerate(contents.general_rules)}
        self._facts = lru_cache(maxsize=32)(self._read)
        self._own: dict[tuple[CaseAddress, str, float | None], Checked] = {}  # by case, output and confidence
        # By output and confidence: only the verdict under each general rule, as there may be millions.
        self._general: dict[tuple[str, float | None], tuple[Verdict | None, ...]] = {}
        self._routes: dict[str, Route | None] = {}  # by output

    # Which rules apply

    def rules_for(self, run: RunSummary) -> list[Rule]:
        """Its case's rule, then each other that applies to it. A rule that someone has judged it under is one too."""
        contents = self._contents
        judged = contents.other_standings(run)
        own = [contents.rules[run.rule]] if run.rule in contents.rules else []
        if own and not (contents.standing(run).verdict or self.applies(run)):
            own = []
        candidates = contents.rules.values() if judged else contents.general_rules
        return own + [r for r in candidates if r.id != run.rule and (r.id in judged or self.applies(run, r.id))]

    def open_rules(self, run: RunSummary) -> list[Rule]:
        """The rules that apply to it, and under which it has no verdict. Not the rule of a case flagged as wrong."""
        contents = self._contents
        rules = [rule for rule in self.rules_for(run) if contents.standing(run, rule.id).verdict is None]
        return [rule for rule in rules if rule.id != run.rule or not contents.flag(run.address)]

    def applies(self, run: RunSummary, rule_id: str | None = None) -> bool:
        """By the rule's `applies_to` and `when`, whatever a person has said."""
        rule = self._contents.rules.get(rule_id or run.rule)
        if rule is None or not self._contents.covers(rule, run):
            return False
        return not rule.when or self.verdict(run, "checks", rule.id) != "na"

    def excuse(self, run: RunSummary, rule_id: str | None = None) -> RunVerdict | None:
        """What a run that has no verdict counts as."""
        return None if self.applies(run, rule_id) else "na"

    def general_verdicts(self, run: RunSummary, by: Source) -> Verdicts:
        """Under each general rule in turn. That for the rule of the run's own case leaves out the case's checks."""
        rules = self._contents.general_rules
        if by == "checks":
            return self._general_checks(run)
        given = self._given_under_general_rules(run, by)
        if not any(rule.when for rule in rules):
            return given
        both = zip(given, self._general_checks(run), strict=True)
        return tuple("na" if said is None and checked == "na" else said for said, checked in both)

    def _given_under_general_rules(self, run: RunSummary, by: Source) -> Verdicts:
        rules = self._contents.general_rules
        if by != "people":
            return tuple([self.verdict(run, by, rule.id) for rule in rules])
        judged = self._contents.other_standings(run)
        return tuple([judged[rule.id].verdict if rule.id in judged else None for rule in rules])

    # What the machines say

    def on(self, run: RunSummary, rule_id: str | None = None) -> list[Suggestion]:
        suggestions = (self.by(machine, run, rule_id) for machine in MACHINES)
        return [suggestion for suggestion in suggestions if suggestion]

    def by(self, machine: Machine, run: RunSummary, rule_id: str | None = None) -> Suggestion | None:
        if machine == "checks":
            return self._check(run, rule_id or run.rule).suggestion
        if machine == "judge":
            judgement = self.judgement(run, rule_id)
            return judgement.suggestion if judgement else None
        return self._contents.run(run.id).score if self.verdict(run, "imported", rule_id) else None

    def verdict(self, run: RunSummary, machine: Machine, rule_id: str | None = None) -> Verdict | None:
        is_own_rule = rule_id in (None, run.rule)
        if machine == "imported":
            return run.score if is_own_rule else None  # a score knows nothing of our rules
        if machine == "judge":
            judgement = self.judgement(run, rule_id)
            return judgement.suggestion.verdict if judgement else None
        if is_own_rule:
            return self._check(run, run.rule).verdict
        return self._general_checks(run)[self._places[rule_id]] if rule_id in self._places else None

    def failures(self, run: RunSummary, rule_id: str | None = None) -> list[Failure]:
        return self._check(run, rule_id or run.rule).failures

    def judgement(self, run: RunSummary, rule_id: str | None = None) -> Judgement | None:
        """The newest judge's word on this output, under the rule and the case as they are now written."""
        judgements = self._contents.store.judgements
        if not judgements.taken or run.status == "failed":
            return None
        wording = self._contents.wording_id(run.address, rule_id or run.rule)
        return next(iter(judgements.of(wording, run.output)), None) if wording else None

    def has_gaps(self, run: RunSummary) -> bool:
        return self._facts(run.id).has_gaps

    def route(self, run: RunSummary) -> Route | None:
        """Where the run went. Only for an imported run in a suite with a `handover_tool` does that take reading it."""
        contents = self._contents
        if run.route == "person" or not contents.suite.handover_tool or not contents.counting.is_imported(run):
            return run.route
        if run.output not in self._routes:
            self._routes[run.output] = self._facts(run.id).run.route
        return self._routes[run.output]

    def _check(self, run: RunSummary, rule_id: str) -> Checked:
        contents = self._contents
        if run.status == "failed" or not contents.is_of_case(run):
            return NOTHING_CHECKED
        if rule_id != run.rule:
            is_general = rule_id in self._places
            return check_run(self._facts(run.id), contents.rules[rule_id], None) if is_general else NOTHING_CHECKED
        key = (run.address, run.output, run.confidence)
        if key not in self._own:
            self._own[key] = self._check_own(run)
        return self._own[key]

    def _check_own(self, run: RunSummary) -> Checked:
        rule, case = self._contents.cases[run.address]
        has_checks = case.checks or rule.checks or rule.when or case.route == "person"
        if not has_checks and run.status == "complete" and self.route(run) is None:
            return NOTHING_CHECKED
        return check_run(self._facts(run.id), rule, case)

    def _general_checks(self, run: RunSummary) -> tuple[Verdict | None, ...]:
        """All at once, so that the run is read only once."""
        rules, key = self._contents.general_rules, (run.output, run.confidence)
        if run.status == "failed" or not any(rule.when or rule.checks for rule in rules):
            return (None,) * len(rules)
        if key not in self._general:
            facts = self._facts(run.id)
            self._general[key] = tuple([check_run(facts, rule, None).verdict for rule in rules])
        return self._general[key]

    def _read(self, run_id: str) -> ConversationFacts:
        contents = self._contents
        is_imported = contents.counting.is_imported(contents.summaries[run_id])
        return ConversationFacts(contents.suite, contents.run(run_id), is_imported)
