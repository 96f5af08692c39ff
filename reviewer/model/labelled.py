"""The labelled set: runs with all that people and machines said of them, as the export formats take it."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from reviewer.basics.records import JsonObject, Model
from reviewer.model.address import CaseAddress
from reviewer.model.checking.checks import NOTHING_CHECKED, Checked, check_run
from reviewer.model.checking.conversation_facts import ConversationFacts
from reviewer.model.run import AgentVersion, AskedFor, Run, Status
from reviewer.model.suite import Case, Rule, Suite
from reviewer.model.totals.standing import Standing
from reviewer.model.verdict import Event, Judgement, Suggestion
from reviewer.model.verdict_identity import Wording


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
    breaks_another: bool  # it is broken or disputed under some other rule
    flag: Event | None
    history: list[Event]  # the verdicts, settlements and comments on it that were not undone, oldest first
    old_wordings: dict[str, Wording]  # what the stale ones among those judged
    judgements: list[Judgement]  # newest first

    @property
    def address(self) -> CaseAddress:
        return self.run.address

    @property
    def under_own_rule(self) -> bool:
        return self.rule_id == self.run.rule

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
        run, rule, case = self.run, self.rule, self.case
        is_of_case = case is not None and (case.input == run.input or self.agent.is_imported)
        if rule is None or not is_of_case or run.status == "failed":
            return NOTHING_CHECKED
        if self.under_own_rule:
            return check_run(ConversationFacts(self.suite, run), rule, case)
        return (
            check_run(ConversationFacts(self.suite, run), rule, None) if rule.applies_to == "all" else NOTHING_CHECKED
        )


class AgentRequest(Model):
    """An agent version with the request that made its runs count."""

    agent: AgentVersion
    request: AskedFor


@dataclass(frozen=True)
class LabelledSet:
    suite: Suite
    runs: Iterable[LabelledRun]  # a case at a time, oldest run first; each is read from disk as it is reached
    decided: Callable[
        [], Iterable[LabelledRun]
    ]  # every kept, broken or disputed run of the suite, whatever the filters
    left_out: Counter[str]  # by reason; a format counts here each run that it has no row for
    current: AgentRequest | None  # the agent whose runs count, if `run` has been asked for one


def why_unlabelled(status: Status, standing: Standing) -> str:
    """Like every reason to leave runs out, it reads after a number."""
    if status == "failed":
        return "failed"
    return "with a stale verdict" if standing.stale else "with no verdict"
