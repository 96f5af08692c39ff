"""Pass or fail. A case passes only on evidence: whatever is missing or undecided is a reason to fail."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from reviewer.basics.errors import UserError
from reviewer.basics.text import count
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Rule
from reviewer.model.totals.results import CaseResult
from reviewer.model.verdict import RunVerdict, Source

_THRESHOLD = re.compile(r"([0-9]{1,9})\s*of\s*([0-9]{1,9})|([0-9]{1,3}(?:\.[0-9]{1,9})?)\s*%", re.IGNORECASE)
_WHOSE = {"people": "people's verdicts", "checks": "the checks", "judge": "the judge", "imported": "imported scores"}


@dataclass(frozen=True)
class CaseGate:
    result: CaseResult
    reasons: list[str]  # why it fails


@dataclass(frozen=True)
class RuleGate:
    rule: Rule
    cases: list[CaseGate]  # flagged ones too, which neither pass nor fail
    reasons: list[str]  # why it fails, apart from its cases

    @property
    def failing(self) -> list[CaseGate]:
        return [case for case in self.cases if case.reasons]

    @property
    def passed(self) -> bool:
        return not self.reasons and not self.failing

    @property
    def mark(self) -> str:
        return "✓" if self.passed else "✗"

    def tally(self) -> str:
        counting = sum(case.result.flag is None for case in self.cases)
        return f"{counting - len(self.failing):,} of {count(counting, 'case')} passed"


@dataclass(frozen=True)
class Gate:
    name: str
    by: Source
    rules: list[RuleGate]
    reasons: list[str]  # why it fails, apart from its rules
    notes: list[str]

    @property
    def passed(self) -> bool:
        return not self.reasons and all(rule.passed for rule in self.rules)

    def headline(self) -> str:
        rules = f"{sum(rule.passed for rule in self.rules):,} of {count(len(self.rules), 'rule')}"
        return f"Gate {'passed' if self.passed else 'failed'}: {rules} passed, by {_WHOSE[self.by]}."


def least_share(threshold: str) -> Fraction:
    found = _THRESHOLD.fullmatch(threshold.strip())
    kept, runs = (Fraction(found[1] or found[3]), int(found[2] or 100)) if found else (Fraction(0), 0)
    if not runs or kept > runs:
        raise UserError(f'The threshold {threshold!r} is not a share of runs. Write it like "4 of 5" or "80%".')
    return kept / runs


def too_many_broken(result: CaseResult, among: Sequence[RunSummary], threshold: str | None) -> str:
    """Like the next two, it gives a reason to fail, or nothing."""
    chosen = set(among)
    said = [pair for run, pair in zip(result.runs, _with_peoples_word(result), strict=True) if run in chosen]
    broken = [by_source for final, by_source in said if final == "broken"]
    if len(said) - len(broken) >= len(said) * least_share(threshold or "100%"):
        return ""
    overruled = len(broken) - broken.count("broken")
    return (
        f"broken in {len(broken):,} of {count(len(said), 'run')}"
        + (f" ({overruled:,} by a person's verdict)" if overruled else "")
        + (f", and {threshold} must be kept" if threshold else "")
    )


def too_few_runs(whole: int, failed: int, wanted: int) -> str:
    """A failed run is a reason of its own."""
    if whole + failed >= wanted:
        return ""
    return f"only {whole:,} of {wanted:,} runs" if whole else "not run as it is now written"


def undecided_runs(result: CaseResult, by: Source) -> Iterator[str]:
    tally = Counter(final for final, _ in _with_peoples_word(result))
    if tally["unsure"]:
        yield f"{count(tally['unsure'], 'run')} {'could not be checked' if by == 'checks' else 'unsure'}"
    if tally["disputed"]:
        yield f"{count(tally['disputed'], 'run')} disputed"
    stale = result.stale if by == "people" else 0
    if stale:
        yield f"{count(stale, 'run')} stale, judged before the rule or the expectation was reworded"
    if silent := tally[None] - stale:
        yield f"{count(silent, 'run')} {'not reviewed' if by == 'people' else f'with no word from {_WHOSE[by]}'}"


def _with_peoples_word(result: CaseResult) -> Iterator[tuple[RunVerdict | None, RunVerdict | None]]:
    """For each run, what the gate goes by and what the source said. No machine overrules a person who found a break."""
    for standing, by_source in zip(result.standings, result.verdicts, strict=True):
        yield standing.verdict if standing.verdict in ("broken", "disputed") else by_source, by_source
