"""The labelled set: runs with all that people and machines said of them, as the export formats take it."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from reviewer.basics.records import JsonObject, Model
from reviewer.model.address import CaseAddress
from reviewer.model.checking.checks import NOTHING_CHECKED, Checked, check_run
from reviewer.model.checking.conversation_facts import ConversationFacts
from reviewer.model.notes import NO_NOTES, RunNotes
from reviewer.model.run import AgentVersion, AskedFor, Run, Status
from reviewer.model.suite import Case, Rule, Suite
from reviewer.model.totals.standing import Standing
from reviewer.model.verdict import Event, Judgement, Suggestion
from reviewer.model.verdict_identity import Wording

DOES_NOT_APPLY = "where the rule does not apply"
ONLY_NOTED = "with a note or a failure mode but no verdict"


class RunChecks:
    """One run, and what each rule's checks make of it. All its rows share this, so nothing is worked out twice."""

    def __init__(self, suite: Suite, run: Run, case: Case | None, is_imported: bool) -> None:
        """`case` is None if the run cannot be checked: it failed, or its case has since changed or gone."""
        self.run = run
        self._suite, self._case, self._is_imported = suite, case, is_imported
        self._by_rule: dict[str, Checked] = {}

    def under(self, rule: Rule | None) -> Checked:
        if rule is None or self._case is None or (rule.id != self.run.rule and rule.applies_to != "all"):
            return NOTHING_CHECKED
        if rule.id not in self._by_rule:
            self._by_rule[rule.id] = check_run(self._facts, rule, self._case if rule.id == self.run.rule else None)
        return self._by_rule[rule.id]

    @cached_property
    def _facts(self) -> ConversationFacts:
        return ConversationFacts(self._suite, self.run, self._is_imported)


@dataclass(frozen=True, slots=True)
class LabelledRun:
    """One run under one rule. A rule or a case that has left the suite is None."""

    suite: Suite
    run: Run
    agent: AgentVersion
    rule_id: str  # of the rule that it is judged under, which need not be the rule of its case
    rule: Rule | None
    own_rule: Rule | None
    case: Case | None
    wording: str | None  # Wording.id of what it is now judged against
    standing: Standing
    breaks_another: bool  # it is broken or disputed under some other rule, or was before a rewording
    flag: Event | None
    history: list[Event]  # the verdicts, settlements, notes and tags on it that were not undone, oldest first
    old_wordings: dict[str, Wording]  # what the stale ones among those judged
    judgements: list[Judgement]  # newest first
    checks: RunChecks | None = None  # shared with the run's other rows, if it has any
    under_every_rule: Callable[[], Iterable["LabelledRun"]] = list  # the same run, whatever the filters
    noted: RunNotes = NO_NOTES  # the run's notes and failure modes, under any rule
    noting: Sequence[Event] = ()  # what else those come from: notes and tags under other rules, and renames
    mode_runs: Mapping[str, int] = field(default_factory=dict)  # how many runs of the suite show each failure mode

    @property
    def address(self) -> CaseAddress:
        return self.run.address

    @property
    def under_own_rule(self) -> bool:
        return self.rule_id == self.run.rule

    @property
    def under_general_rule(self) -> bool:
        return self.rule is not None and self.rule.applies_to == "all"

    @property
    def applies(self) -> bool:
        """By people's word if there is any, and else by the rule's `when`."""
        if self.standing.verdict:
            return self.standing.verdict != "na"
        return not (self.rule and self.rule.when and self.checked.verdict == "na")

    @property
    def ranked_modes(self) -> list[tuple[str, int]]:
        """The run's failure modes, each with its number of runs in the suite, the most frequent first."""
        counted = [(name, self.mode_runs.get(name, 0)) for name in self.noted.modes]
        return sorted(counted, key=lambda mode: (-mode[1], mode[0].casefold()))

    @property
    def tools(self) -> list[JsonObject]:
        tools: list[JsonObject] = self.run.details.get("tools") or self.agent.tools
        return tools

    @property
    def turn_at_fault(self) -> int | None:
        """The earliest turn that a broken verdict names."""
        named = [event.turn for event in self.standing.opinions.values() if event.verdict == "broken" and event.turn]
        return min(named, default=None) if self.standing.verdict == "broken" else None

    @property
    def suggestions(self) -> list[Suggestion]:
        """An imported score is about the rule of the run's case alone."""
        judged = self.judgements[0].suggestion if self.judgements else None
        score = self.run.score if self.under_own_rule else None
        return [suggestion for suggestion in (self.checked.suggestion, judged, score) if suggestion]

    @property
    def checked(self) -> Checked:
        return (self.checks or RunChecks(self.suite, self.run, self.case, self.agent.is_imported)).under(self.rule)


class AgentRequest(Model):
    """An agent version with the request that made its runs count."""

    agent: AgentVersion
    request: AskedFor


@dataclass(frozen=True)
class LabelledSet:
    suite: Suite
    runs: Iterable[LabelledRun]  # a case at a time, oldest run first; each is read from disk as it is reached
    decided: Callable[[], Iterable[LabelledRun]]  # whatever the filters: kept, broken, disputed or stale and broken
    left_out: Counter[str]  # by reason; a format counts here each run that it has no row for
    current: AgentRequest | None  # the agent whose runs count, if `run` has been asked for one
    general_rules: Sequence[Rule] = ()  # those that the filters do not leave out
    notes: Counter[str] = field(default_factory=Counter)  # what the user should know of the rows that were written


def why_unlabelled(status: Status, standing: Standing) -> str:
    """Like every reason to leave runs out, it reads after a number."""
    if status == "failed":
        return "failed"
    if standing.stale:
        return "with a stale verdict"
    return ONLY_NOTED if standing.is_noted else "with no verdict"
