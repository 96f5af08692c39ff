"""Holds a run against a rule's checks and its case's. The result is a suggestion, never a verdict."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from reviewer.basics.text import count
from reviewer.model.check import Check
from reviewer.model.checking.call_checks import check_calls
from reviewer.model.checking.conversation_facts import ConversationFacts
from reviewer.model.checking.failure import Failure, worst
from reviewer.model.checking.turn_checks import check_turn
from reviewer.model.hidden_content import is_hidden
from reviewer.model.run import UNRECORDED_CALLS, Run
from reviewer.model.suite import Case, Rule
from reviewer.model.verdict import Suggestion, Verdict

Home = Literal["case", "rule", "when"]  # where a check is written, which decides the turns that it looks at
_NO_ROUTE = "it should go to a person, and the run does not show whether it did (set handover_tool in suite.yaml)"

_BY_A_SUB_AGENT = "a sub-agent called {}, and its calls cannot be checked"
_GAPS = "the tracer hid or dropped part of this conversation, so not all of it can be checked"
_UNRECORDED = "its call to {} has no recorded result, so it got an error (give one under the case's tool_results)"


class Checked(NamedTuple):
    verdict: Verdict | None  # None where there was nothing to check
    failures: list[Failure]
    reason: str = ""  # why it passed, or why the rule does not apply

    @property
    def suggestion(self) -> Suggestion | None:
        first = worst(self.failures)
        if self.verdict is None or first is None:
            return self.verdict and Suggestion(by="checks", verdict=self.verdict, why=self.reason)
        why = "; ".join(failure.why for failure in self.failures)
        if not first.certain:
            return Suggestion(by="checks", verdict=self.verdict, why=why)
        return Suggestion(by="checks", verdict=self.verdict, why=why, turn=first.turn, quote=first.quote)


NOTHING_CHECKED = Checked(None, [])


def check_run(facts: ConversationFacts, rule: Rule, case: Case | None) -> Checked:
    """`case` is given if the run is of one of this rule's own cases."""
    checked = _as_recorded(facts, rule, case)
    if checked.verdict is None or not facts.has_gaps:
        return checked
    # What is in view can still break a rule. What seems to be missing may be in a gap.
    in_view = [failure for failure in checked.failures if failure.quote and not is_hidden(failure.quote)]
    return _failed([*in_view, Failure(_GAPS, certain=False)])


def _as_recorded(facts: ConversationFacts, rule: Rule, case: Case | None) -> Checked:
    failures = _case_failures(facts, case) if case else []
    unmet = _unmet_condition(facts, rule)
    # A case is written to make its rule apply. A run that fails the case is not excused by never getting that far.
    doubts = _unrecorded_calls(facts, case)
    if unmet and not failures + doubts:
        return Checked("na", [], unmet.why)
    if not unmet and rule.checks:
        failures += _rule_failures(facts, rule, case)
    passed = _passed(facts.run, rule, case)
    if not failures and (unmet or passed.verdict):
        failures = doubts
    return _failed(failures) if failures else passed


def _failed(failures: list[Failure]) -> Checked:
    return Checked("broken" if any(failure.certain for failure in failures) else "unsure", failures)


def _unmet_condition(facts: ConversationFacts, rule: Rule) -> Failure | None:
    """A condition that cannot be checked does not excuse the run. Nor does an amount that was sent as text."""
    for check in rule.when:
        failure = _apply(check, facts, "when")
        if failure and failure.certain and not failure.is_about_form:
            return failure
    return None


def _unrecorded_calls(facts: ConversationFacts, case: Case | None) -> list[Failure]:
    """After such a call the agent is off the recorded path, so a pass shows little. Unless the case asks for it."""
    ids = facts.run.details.get(UNRECORDED_CALLS)
    if not isinstance(ids, list):
        return []
    wanted = tuple(tool for check in (case.checks if case else ()) if check.called for tool in check.tools)
    calls = [call for call in facts.calls if call.id in ids and not call.is_to(wanted)]
    return [Failure(_UNRECORDED.format(call.name), call.turn, call=call.place, certain=False) for call in calls[:1]]


def _case_failures(facts: ConversationFacts, case: Case) -> list[Failure]:
    run = facts.run
    if run.status == "invalid":
        return [Failure(f"no valid turn: {run.error}", run.answers, check="invalid")]
    route = _check_route(case, run)
    return [*_failures(case.checks, facts, "case", first_place=0), *([route] if route else [])]


def _rule_failures(facts: ConversationFacts, rule: Rule, case: Case | None) -> list[Failure]:
    failures = _failures(rule.checks, facts, "rule", first_place=len(case.checks) if case else 0)
    if facts.run.status == "invalid" and case is None:
        why = "the run ends in no valid turn, so not all of it can be checked"
        failures.append(Failure(why, facts.run.answers, certain=False, check="invalid"))
    return failures


def _failures(checks: list[Check], facts: ConversationFacts, home: Home, first_place: int) -> list[Failure]:
    failures = []
    for place, check in enumerate(checks, first_place):
        failure = _apply(check, facts, home)
        if failure:
            failures.append(failure._replace(check=place))
    return failures


def _apply(check: Check, facts: ConversationFacts, home: Home) -> Failure | None:
    """A sub-agent's calls are not in the conversation. They leave a check open, unless a call in view settles it."""
    failure = _on_the_conversation(check, facts, home)
    unseen = [name for name in facts.sub_agent_tools if name in check.tools or "*" in check.tools]
    is_settled = failure.call is not None if failure else check.called is not None and check.times is None
    return failure if is_settled or not unseen else Failure(_BY_A_SUB_AGENT.format(unseen[0]), certain=False)


def _on_the_conversation(check: Check, facts: ConversationFacts, home: Home) -> Failure | None:
    which = check.turn or _usual_turns(check, home)
    if which is None:
        return check_calls(check, facts, None)
    # The calls of an answer that gave no valid turn were still made.
    turns = facts.run.answers if check.tools else len(facts.run.turns)
    if which in ("all", "any"):
        return _over_turns(check, facts, turns, every=which == "all")
    number = which if isinstance(which, int) else turns
    if not 1 <= number <= turns:
        return Failure(f"the run has no turn {number or 1}", certain=home != "rule")
    return _in_turn(check, facts, number)


def _usual_turns(check: Check, home: Home) -> Literal["last", "all", "any"] | None:
    """None is the conversation as a whole."""
    if home == "case" and (check.called is not None or not check.tools):
        return "last"
    if check.tools:
        return None
    return "any" if home == "when" else "all"


def _over_turns(check: Check, facts: ConversationFacts, turns: int, every: bool) -> Failure | None:
    if not turns:
        return Failure("the run has no whole turn to check", certain=False)
    numbers: Sequence[int] = range(1, turns + 1)
    if check.each_call is not None:  # a turn with no such call would pass
        numbers = sorted({call.turn for call in facts.calls_to(check.tools)}) or numbers
    results = [_in_turn(check, facts, number) for number in numbers]
    failures = [failure for failure in results if failure]
    if every:
        return worst(failures)
    return _in_no_turn(failures) if len(failures) == len(results) else None


def _in_no_turn(failures: list[Failure]) -> Failure | None:
    """For `turn: any`. A turn that could not be checked might have been the one that passed."""
    if len(failures) == 1:
        return failures[0]
    doubtful = next((failure for failure in failures if not failure.certain or failure.is_about_form), None)
    return doubtful or failures[-1]._replace(why=f"{failures[-1].why}, and no other turn passes")


def _in_turn(check: Check, facts: ConversationFacts, number: int) -> Failure | None:
    return check_calls(check, facts, number) if check.tools else check_turn(check, facts, number)


def _check_route(case: Case, run: Run) -> Failure | None:
    if run.route is None:
        # An agent that has no way to hand over has not handed over, so only "person" is in doubt.
        return Failure(_NO_ROUTE, certain=False, check="route") if case.route == "person" else None
    if run.route == case.route:
        return None
    did = "went to a person, and should not" if run.route == "person" else "did not go to a person, and should"
    return Failure(f"it {did}", check="route")


def _passed(run: Run, rule: Rule, case: Case | None) -> Checked:
    checks = len(rule.checks) + (len(case.checks) if case else 0)
    passed = [f"{count(checks, 'check')} passed"] if checks else []
    if case and run.route is not None:
        passed.append("the route is right" if passed else "the route is right, and nothing else is checked")
    return Checked("kept", [], " and ".join(passed)) if passed else NOTHING_CHECKED
