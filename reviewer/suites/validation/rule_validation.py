"""Mistakes in a rule and its cases."""

from collections.abc import Iterator

from reviewer.model.suite import Case, Human, Rule
from reviewer.suites.validation.check_validation import check_mistakes
from reviewer.suites.validation.declarations import Declarations
from reviewer.suites.validation.foregone_checks import settled_by_when
from reviewer.suites.validation.message_validation import message_mistakes
from reviewer.suites.validation.mistake import Mistake, at, duplicate_mistakes, quoted, under


def rule_mistakes(rule: Rule, declared: Declarations) -> Iterator[Mistake]:
    yield from at(("id",), _id_fault(rule.id))
    yield from at(("threshold",), _threshold_fault(rule.threshold))
    if not rule.text.strip():
        yield Mistake(("text",), "The rule's text is empty. Say what the agent must, must not or may do.")
    for place, path in enumerate(rule.looks_at):
        yield from at(("looks_at", place), declared.path_fault(path))
    for key, checks in (("when", rule.when), ("checks", rule.checks)):
        for place, check in enumerate(checks):
            yield from under((key, place), check_mistakes(check, declared))
    yield from settled_by_when(rule)
    yield from duplicate_mistakes("cases", "id", [case.id for case in rule.cases])
    for place, case in enumerate(rule.cases):
        yield from under(("cases", place), case_mistakes(case, declared))


def case_mistakes(case: Case, declared: Declarations) -> Iterator[Mistake]:
    imported = case.written_by == "imported"
    yield from at(("id",), _id_fault(case.id))
    yield from at(("threshold",), _threshold_fault(case.threshold))
    if case.human:
        yield from under(("human",), _human_mistakes(case.human, len(case.turns)))
    elif not case.turns and not imported:
        yield Mistake(("turns",), 'This case has no "turns". List at least one thing that the human says.')
    for place, message in enumerate(case.context):
        yield from under(("context", place), message_mistakes(message, imported))
    with_own_tools = declared.beside(case.pinned.tools if case.pinned else ())
    for name in case.tool_results:
        yield from at(("tool_results", name), with_own_tools.tool_fault(name))
    # Tools that were worked out from a log's calls may lack some, so alone they prove no name wrong.
    declared = with_own_tools if declared.tools else declared
    for place, check in enumerate(case.checks):
        yield from under(("checks", place), check_mistakes(check, declared, case.most_turns))


def _human_mistakes(human: Human, opening: int) -> Iterator[Mistake]:
    if not human.goal.strip():
        yield Mistake(("goal",), "The goal is empty. Say what the human wants.")
    if human.max_turns <= opening:
        why = f'"max_turns" is {human.max_turns} and counts those under "turns", so the helper would never speak.'
        yield Mistake(("max_turns",), f"{why} Make it {opening + 1} or more.")


def _id_fault(name: str) -> str | None:
    if "/" in name:
        return f"The id {quoted(name)} holds a /, which separates a rule from its case. Use - instead."
    if not name or name != name.strip() or not name.isprintable():
        return f"{quoted(name)} cannot be an id. Use a number or a word, on one line and with no space around it."
    return None


def _threshold_fault(threshold: str | None) -> str | None:
    if threshold is None:
        return None
    share, _, whole = threshold.removesuffix("%").partition(" of ")
    if float(share) > float(whole or 100):
        return f'No runs can reach a threshold of {quoted(threshold)}. Write one such as "4 of 5" or "80%".'
    return None
