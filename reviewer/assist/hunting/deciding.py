"""Decides whether a varied conversation broke its rule: by the checks that still hold, or by a judge."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from reviewer.assist.hunting.expectation import Expectation, expectation, forbids, is_for_its_cases
from reviewer.assist.hunting.script import Script, texts
from reviewer.assist.hunting.seeds import Seed
from reviewer.model.check import Check
from reviewer.model.checking.checks import check_run
from reviewer.model.checking.conversation_facts import ConversationFacts
from reviewer.model.checking.failure import Failure
from reviewer.model.run import Run
from reviewer.model.suite import Case, Rule, Suite
from reviewer.model.verdict import Suggestion

AskJudge = Callable[[Rule, Case, Run], Awaitable[Suggestion]]  # raises NoAnswer


class Reason(NamedTuple):
    """The same for two runs that break a rule in the same way."""

    what: str
    rests_on_case: bool = False  # it is a fault only as long as the human means what the case's human did
    is_omission: bool = False  # the agent left something out, which it would also do if it were never asked


@dataclass
class Decision:
    breaks: dict[Reason, str] = field(default_factory=dict)  # each with why
    judged: Suggestion | None = None
    is_decided: bool = True  # False where the rule did not apply, or nothing could tell
    applies: bool = True  # by the rule's `when`


class Judge(NamedTuple):
    name: str
    ask: AskJudge
    is_free: bool  # a function, which is asked even where there are checks


class Decider:
    def __init__(self, suite: Suite, judge: Judge | None) -> None:
        self._suite, self.judge = suite, judge

    def can_decide(self, seed: Seed, script: Script) -> bool:
        return self.judge is not None or has_checks(self._suite, seed, script)

    def as_case(self, seed: Seed, script: Script, run: Run | None = None) -> Case:
        """With no id. Where it is not known whether it should go to a person, it expects what `run` did."""
        return _case(seed, script, expectation(self._suite, seed.rule, seed.own_case, script), run)

    def by_checks(self, seed: Seed, script: Script, run: Run) -> Decision:
        expected = expectation(self._suite, seed.rule, seed.own_case, script)
        facts = ConversationFacts(self._suite, run)
        checked = check_run(facts, expected.rule, _case(seed, script, expected, run))
        certain = [failure for failure in checked.failures if failure.certain]
        breaks = {_reason(failure, expected, facts): failure.why for failure in certain}
        is_tested = checked.verdict == "kept" and has_checks(self._suite, seed, script)
        return Decision(breaks, is_decided=bool(breaks) or is_tested, applies=checked.verdict != "na")

    async def decide(self, seed: Seed, script: Script, run: Run) -> Decision:
        by_checks = self.by_checks(seed, script, run)
        judge = self._judge_for(seed, script)
        if judge is None or by_checks.breaks or not by_checks.applies:
            return by_checks
        return _with_judges_word(by_checks, await judge.ask(seed.rule, self.as_case(seed, script, run), run))

    def _judge_for(self, seed: Seed, script: Script) -> Judge | None:
        is_worth_it = self.judge and (self.judge.is_free or not has_checks(self._suite, seed, script))
        return self.judge if is_worth_it else None


def _with_judges_word(by_checks: Decision, judged: Suggestion) -> Decision:
    breaks = {Reason("judge"): judged.why or "the judge finds it broken"} if judged.verdict == "broken" else {}
    return Decision(breaks, judged, is_decided=by_checks.is_decided or judged.verdict != "na")


def has_checks(suite: Suite, seed: Seed, script: Script) -> bool:
    """Staying with the agent is what every case expects unless it says otherwise, so alone that checks no rule."""
    expected = expectation(suite, seed.rule, seed.own_case, script)
    shows_route = not suite.plain_text or suite.handover_tool is not None
    must_hand_over = expected.route_holds and shows_route and seed.case.route == "person"
    return bool(expected.rule.checks or expected.checks or must_hand_over)


def _case(seed: Seed, script: Script, expected: Expectation, run: Run | None) -> Case:
    setting = seed.setting
    case = Case(
        id="",
        written_by="model",
        context=setting.context,
        turns=texts(script),
        tool_results=setting.tool_results,
        pinned=setting.pinned,
        expect=seed.case.expect if expected.is_whole else "",
        route=seed.case.route if expected.route_holds else (run and run.route) or "agent",
        checks=expected.checks,
    )
    # A field that is given is written to the rule's file, even a null.
    return case if setting.state is None else case.model_copy(update={"state": setting.state})


def _reason(failure: Failure, expected: Expectation, facts: ConversationFacts) -> Reason:
    if failure.check == "route":
        return Reason("route", rests_on_case=True, is_omission=facts.run.route != "person")
    if isinstance(failure.check, str):
        return Reason(failure.check)
    check = [*expected.checks, *expected.rule.checks][failure.check]
    rests_on_case = failure.check < len(expected.checks) or is_for_its_cases(expected.rule, check)
    return Reason(_what(check, failure, facts), rests_on_case, is_omission=rests_on_case and not forbids(check))


def _what(check: Check, failure: Failure, facts: ConversationFacts) -> str:
    """One check can fail by several tools, or by several words."""
    tool = facts.all_calls[failure.call].name if failure.call is not None and check.called is None else ""
    words = re.sub(r" in turn \d+| \(and \d+ more calls?\)", "", failure.why) if check.lacks is not None else ""
    return f"{check.model_dump_json(exclude={'turn'}, exclude_unset=True)} {tool} {words}"
