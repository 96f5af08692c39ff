"""Runs a case's checks on a run. The result is a suggestion, never a verdict."""

from typing import NamedTuple

from reviewer.basics.text import count
from reviewer.model.checking.operators import OPERATOR_TESTS
from reviewer.model.checking.tool_effects import with_tool_effects
from reviewer.model.checking.values import steps, value_at
from reviewer.model.run import Run, Turn
from reviewer.model.suite import Case, Check, SuiteSettings
from reviewer.model.transcript import said_in_turn
from reviewer.model.verdict import Suggestion

_NO_ROUTE = "it should go to a person, and the run does not show whether it did (set handover_tool in suite.yaml)"


class Failure(NamedTuple):
    check: int | str  # its place among the case's checks, or "route" or "invalid"
    why: str
    turn: int | None = None
    path: str | None = None
    certain: bool = True  # False where the run lacks what the check looks at, so that it neither passes nor fails


class Checked(NamedTuple):
    failures: list[Failure]
    suggestion: Suggestion | None  # None where there was nothing to check


def check_run(suite: SuiteSettings, case: Case, run: Run) -> Checked:
    run = with_tool_effects(suite, run)
    if run.status == "invalid":
        failures = [Failure("invalid", f"no valid turn: {run.error}", len(run.turns) + 1)]
    else:
        results = [_apply(place, check, run, suite) for place, check in enumerate(case.checks)]
        failures = [failure for failure in (*results, _check_route(case, run)) if failure]
    return Checked(failures, _failing(failures) if failures else _passing(case, run))


def _check_route(case: Case, run: Run) -> Failure | None:
    if run.route is None:
        # An agent that has no way to hand over has not handed over, so only "person" is in doubt.
        return Failure("route", _NO_ROUTE, certain=False) if case.route == "person" else None
    if run.route == case.route:
        return None
    did = "went to a person, and should not" if run.route == "person" else "did not go to a person, and should"
    return Failure("route", f"it {did}")


def _failing(failures: list[Failure]) -> Suggestion:
    certain = [failure for failure in failures if failure.certain]
    why = "; ".join(failure.why for failure in failures)
    if certain:
        return Suggestion(by="checks", verdict="broken", why=why, turn=certain[0].turn)
    return Suggestion(by="checks", verdict="unsure", why=why)


def _passing(case: Case, run: Run) -> Suggestion | None:
    passed = [f"{count(len(case.checks), 'check')} passed"] if case.checks else []
    if run.route is not None:
        passed.append("the route is right" if passed else "the route is right, and nothing else is checked")
    return Suggestion(by="checks", verdict="kept", why=" and ".join(passed)) if passed else None


def _apply(place: int, check: Check, run: Run, suite: SuiteSettings) -> Failure | None:
    number = check.turn or len(run.turns)
    if not 1 <= number <= len(run.turns):
        return Failure(place, f"the run has no turn {number or 1}")
    when = f" in turn {number}" if len(run.turns) > 1 else ""
    if check.called is None:
        return _check_value(place, check, run, number, when, suite)
    if any(call.name == check.called for call in run.turns[number - 1].tool_calls):
        return None
    return Failure(place, f"{check.called} {check.fault or 'was not called'}{when}", number)


def _check_value(place: int, check: Check, run: Run, number: int, when: str, suite: SuiteSettings) -> Failure | None:
    path, turn = check.path or "reply", run.turns[number - 1]
    missing = _missing_part(path, check, turn, suite)
    if missing:
        return Failure(place, f"{path}{when} cannot be checked: the run has no {missing}", number, certain=False)
    value = said_in_turn(run, number) if path == "reply" else value_at(turn, path)
    for operator, wanted in check.operators.items():
        fault = OPERATOR_TESTS[operator](value, wanted)
        if fault:
            return Failure(place, f"{path}{when} {check.fault or fault}", number, path)
    return None


def _missing_part(path: str, check: Check, turn: Turn, suite: SuiteSettings) -> str | None:
    """The part of a turn that the path starts at, if the run does not record it. A null there would prove nothing."""
    part = steps(path)[0]
    asks_if_it_is_there = part == path and (check.empty is not None or None in check.operators.values())
    not_written_yet = part == "profile" and suite.profile_tool is not None
    return None if getattr(turn, part, None) is not None or asks_if_it_is_there or not_written_yet else part
