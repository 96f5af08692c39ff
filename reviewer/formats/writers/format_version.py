"""Tells what format 1 can hold from what it cannot. A release that reads only format 1 refuses format 2 by name."""

from reviewer.model.check import Check
from reviewer.model.labelled import LabelledRun
from reviewer.model.suite import Case, Rule

FORMAT = 1
NEWEST_FORMAT = 2
_NEWER_RULE_FIELDS = {"applies_to", "when", "checks"}
_NEWER_CASE_FIELDS = {"state", "pinned", "hunted", "human"}
_FORMAT_1_CHECK_FIELDS = {"path", "turn", "is_", "is_not", "has", "lacks", "empty", "matches", "called", "fault"}


def format_of(item: LabelledRun) -> int:
    suggestions = [judgement.suggestion for judgement in item.judgements] + ([item.run.score] if item.run.score else [])
    fits = (
        _rule_fits(item.rule)
        and _rule_fits(item.own_rule)
        and case_fits_format_1(item.case)
        and _what_people_said_fits(item)
        and all(suggestion.fits_format_1 for suggestion in suggestions)
    )
    return FORMAT if fits else NEWEST_FORMAT


def _what_people_said_fits(item: LabelledRun) -> bool:
    standing = item.standing
    events = [*item.history, *item.noting, *standing.opinions.values(), *standing.settlements.values()]
    return not item.noted.tags and all(event.fits_format_1 for event in events)


def case_fits_format_1(case: Case | None) -> bool:
    return case is None or (case.model_fields_set.isdisjoint(_NEWER_CASE_FIELDS) and all(map(_check_fits, case.checks)))


def _rule_fits(rule: Rule | None) -> bool:
    return rule is None or rule.model_fields_set.isdisjoint(_NEWER_RULE_FIELDS)


def _check_fits(check: Check) -> bool:
    """In format 1, a turn is a number, and `called` names one tool."""
    is_one_tool = not isinstance(check.called, list) and check.called != "*"
    return check.model_fields_set <= _FORMAT_1_CHECK_FIELDS and is_one_tool and not isinstance(check.turn, str)
