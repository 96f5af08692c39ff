"""How sure a result is, in words that need no statistics. `statistics_text` has the figures behind them."""

import math

from reviewer.basics.text import count, percent
from reviewer.model.totals import evidence
from reviewer.model.totals.results import RuleResult, SuiteResult
from reviewer.presentation import hunted_notes

LIKELY = "“Likely” is a 95% interval: a range made this way holds the true figure about 19 times in 20."


def level(result: RuleResult) -> str:
    """Empty until a case is decided, since "Untested" would read as the agent's fault."""
    return result.evidence.capitalize() if result.decided else ""


def next_level(result: RuleResult) -> str:
    step = evidence.next_level(result.decided)
    if not step or not result.decided:
        return ""
    return f"With {count(step[0], 'more case')} decided, it would count as {step[1]}."


def bound(result: RuleResult) -> str:
    return f"{_bound(result)} {hunted_notes.beside_bound(result)}".strip()


def _bound(result: RuleResult) -> str:
    if not result.decided:
        return "Hunted cases aside, no case is decided yet." if result.hunted else ""
    if not result.cases_kept:
        return "It broke in every case decided so far."
    few = "only " if result.evidence == "lightly tested" else ""
    cases = count(result.decided, "case")
    return f"Going by {few}{cases}, the agent could break it in up to {_at_most(result.break_bound)} of similar cases."


def _at_most(share: float) -> str:
    """Near zero, rounding down would claim more than the evidence shows."""
    return percent(share) if share >= 0.095 else f"{math.ceil(share * 1000) / 10:g}%"


def repeats(result: SuiteResult) -> str:
    """The first and the last of `pass_k`."""
    chances = result.pass_k
    if not chances:
        return ""
    said = f"In the cases decided so far, a run keeps the rules {percent(chances[0])} of the time"
    if len(chances) > 1:
        said += f", and {len(chances):,} runs in a row do {percent(chances[-1])} of the time"
    return f"{said}. {hunted_notes.left_out(result.hunted_cases)}".rstrip()


def by_luck(p_value: float) -> str:
    """With no capital and no full stop."""
    if p_value > 0.995:
        return "luck alone nearly always gives a change this large"
    often = "under 0.1%" if p_value < 0.001 else f"{p_value:.1%}" if p_value < 0.1 else percent(p_value)
    return f"luck alone gives a change this large {often} of the time"
