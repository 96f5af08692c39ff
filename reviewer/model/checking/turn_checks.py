"""Checks on a `path` in a turn."""

from reviewer.model.check import Check
from reviewer.model.checking.conversation_facts import ConversationFacts
from reviewer.model.checking.failure import Failure
from reviewer.model.checking.operators import fails_by_form, first_fault
from reviewer.model.checking.values import inside, steps


def check_turn(check: Check, facts: ConversationFacts, number: int) -> Failure | None:
    path = check.path or "reply"
    part, *deeper = steps(path)
    whole = facts.replies[number - 1] if part == "reply" else getattr(facts.run.turns[number - 1], part, None)
    if whole is None and _null_proves_nothing(check, part, facts):
        why = f"{path}{in_turn(facts, number)} cannot be checked: the run has no {part}"
        return Failure(why, number, certain=False)
    value = inside(whole, deeper)
    fault = first_fault(check, value)
    if fault is None:
        return None
    why = f"{path}{in_turn(facts, number)} {check.fault or fault}"
    quote = facts.replies[number - 1] if part == "reply" else ""
    return Failure(why, number, path, quote=quote, is_about_form=fails_by_form(check, value))


def in_turn(facts: ConversationFacts, number: int) -> str:
    return f" in turn {number}" if facts.run.answers > 1 else ""


def _null_proves_nothing(check: Check, part: str, facts: ConversationFacts) -> bool:
    not_written_yet = part == "profile" and facts.suite.profile_tool is not None
    return not (not_written_yet or (check.path == part and check.asks_for_presence))
