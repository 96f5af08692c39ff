"""Which runs a judge is asked about, under which rules, and which of its answers are known already."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from reviewer.basics.text import count
from reviewer.model.address import CaseAddress
from reviewer.model.run_summary import RunSummary
from reviewer.model.share import Share
from reviewer.model.suite import Case, Rule
from reviewer.model.verdict import Judgement, Suggestion, Verdict
from reviewer.workspace.lookup import find_cases, find_rules
from reviewer.workspace.share_workspace import lot
from reviewer.workspace.workspace import Workspace

_GAPS = "The judge found no break, but the tracer hid or dropped part of this conversation."


class Subject(NamedTuple):
    """One run under one rule."""

    rule: Rule
    case: Case  # the run's own, which may be another rule's
    run: RunSummary
    wording: str


def subjects(workspace: Workspace, rule_ids: Sequence[str] = (), addresses: Sequence[str] = ()) -> list[Subject]:
    """Each run that counts, under each of the chosen rules that applies to it."""
    found = []
    for address, rules in _rules_by_case(workspace, rule_ids, addresses):
        result, by_id = workspace.totals.of_case(address), {rule.id: rule for rule in rules}
        if result.flag:  # a wrong test is one for its own rule. Its runs are real conversations to every other
            by_id.pop(address.rule, None)
        for run in result.runs:
            for rule in by_id.values():
                wording = workspace.wording_id(address, rule.id)
                if wording and workspace.suggestions.applies(run, rule.id):
                    found.append(Subject(rule, result.case, run, wording))
    return found


def in_share(workspace: Workspace, chosen: Iterable[Subject], share: Share) -> list[Subject]:
    return [subject for subject in chosen if share.holds(lot(workspace, subject.run))]


def runs_among(chosen: Iterable[Subject]) -> int:
    return len({subject.run.id for subject in chosen})


def _rules_by_case(
    workspace: Workspace, rule_ids: Sequence[str], addresses: Sequence[str]
) -> Iterator[tuple[CaseAddress, list[Rule]]]:
    """A named rule brings its own cases. A named general rule brings the named cases, or with none named, all."""
    named = find_rules(workspace, rule_ids)
    general = [rule for rule in named if rule.applies_to == "all"]
    with_own_cases = set(rule_ids) - {rule.id for rule in general}
    chosen = _chosen_cases(workspace, addresses, or_else_all=bool(general) or not named)
    for address, (own, _) in workspace.cases.items():
        rules = [own] if own.id in with_own_cases else []
        if address in chosen:
            rules += general or [own, *workspace.general_rules]
        yield address, rules


def _chosen_cases(workspace: Workspace, addresses: Sequence[str], or_else_all: bool) -> set[CaseAddress]:
    return set(find_cases(workspace, addresses=addresses)) if addresses or or_else_all else set()


class JudgePlan:
    """One call for each distinct output under each rule. `judge_of` gives the hash of the judge that it goes to."""

    def __init__(
        self, workspace: Workspace, name: str, chosen: Sequence[Subject], judge_of: Callable[[Subject], str]
    ) -> None:
        self._workspace, self._name = workspace, name
        self._runs = runs_among(chosen)
        self._rules = len({subject.rule.id for subject in chosen})
        self._spans_rules = any(subject.rule.id != subject.run.rule for subject in chosen)
        distinct: dict[tuple[str, str], Subject] = {}
        for subject in chosen:
            distinct.setdefault((subject.wording, subject.run.output), subject)
        self.unanswered: list[Subject] = []
        self._superseded: list[Judgement] = []
        self._sort_out(distinct.values(), judge_of)
        self._known = len(distinct) - len(self.unanswered)
        self._answered: set[tuple[str, str]] = set()  # since the start, by wording and output
        self.verdicts: Counter[Verdict] = Counter()  # of the new answers

    def restore(self) -> None:
        """The newest judge is the one shown. Where another has spoken since, this one's answers are stored again."""
        self._workspace.add_judgements(self._superseded)

    def weighed(self, subject: Subject, suggestion: Suggestion) -> Suggestion:
        """A judge can find a break in what it is shown, but cannot clear what it is not."""
        if suggestion.verdict in ("kept", "na") and self._workspace.suggestions.has_gaps(subject.run):
            return suggestion.model_copy(update={"verdict": "unsure", "why": f"{_GAPS} {suggestion.why}".strip()})
        return suggestion

    def save(self, judgements: list[Judgement]) -> None:
        self._workspace.add_judgements(judgements)
        self.verdicts.update(judgement.suggestion.verdict for judgement in judgements)
        self._answered.update((judgement.wording, judgement.output) for judgement in judgements)

    def left_to_others(self) -> int:
        """How many outputs this judge has not answered for, and another has."""
        missing = {(subject.wording, subject.run.output) for subject in self.unanswered} - self._answered
        return sum(bool(self._workspace.store.judgements.of(*key)) for key in missing)

    def in_words(self) -> str:
        if not self._runs:
            return "Nothing to judge: these cases have no runs that the rules apply to, or are flagged as wrong."
        runs, calls = count(self._runs, "run"), len(self.unanswered)
        if not calls:
            return f"Nothing to judge: {self._name} has already answered for {runs}."
        if self._spans_rules:
            scope = f"under {count(self._rules, 'rule')}"
        else:
            scope = f"with {count(calls + self._known, 'distinct output')}"
        judged_before = f", {self._known:,} judged before" if self._known else ""
        return f"{count(calls, 'call')} to {self._name}, for {runs} {scope}{judged_before}."

    def outcome(self) -> str:
        verdicts = self.verdicts
        judged = f"Judged {verdicts.total():,} of {count(len(self.unanswered), 'output')}"
        if not verdicts:
            return judged
        not_applying = f", {verdicts['na']:,} where the rule does not apply" if verdicts["na"] else ""
        unsure = f", {verdicts['unsure']:,} unsure" if verdicts["unsure"] else ""
        return f"{judged}: {verdicts['kept']:,} suggested kept, {verdicts['broken']:,} broken{unsure}{not_applying}"

    def _sort_out(self, distinct: Iterable[Subject], judge_of: Callable[[Subject], str]) -> None:
        for subject in distinct:
            newest_first = self._workspace.store.judgements.of(subject.wording, subject.run.output)
            own = next((judgement for judgement in newest_first if judgement.judge == judge_of(subject)), None)
            if own is None:
                self.unanswered.append(subject)
            elif own is not newest_first[0]:
                self._superseded.append(own)
