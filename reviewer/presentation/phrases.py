"""The sentences of a rule page, so that the app, `status` and the report all say the same."""

import math
from collections.abc import Sequence

from reviewer.basics.text import count, listed, one_line, percent
from reviewer.model.run import AgentVersion
from reviewer.model.suite import Case, Rule, Suite
from reviewer.model.totals import evidence
from reviewer.model.totals.results import CaseResult, RuleResult, SuiteResult, Suspects
from reviewer.model.verdict import RunVerdict, Source
from reviewer.presentation import hunted_notes

KINDS = {"must-do": "Must do", "must-not": "Must not", "may": "May"}
AUTHORS = {"person": "As written, by hand", "model": "As a model wrote it", "imported": "As imported"}
MARKS = {"kept": "✓", "broken": "✗", "unsure": "?", "disputed": "≠", "na": "-", "open": "·", None: "·"}
OUTCOMES = {"kept": "Kept", "broken": "Broken", "open": "Open", "na": "Does not apply"}
SUGGESTS = {"checks": "Checks suggest", "judge": "The judge suggests", "imported": "The imported score suggests"}
_VERDICTS: dict[RunVerdict | None, str] = {
    "kept": "kept",
    "broken": "broken",
    "unsure": "unsure",
    "disputed": "disputed",
    "na": "not applicable",
    None: "not reviewed",
}
_CONFIDENCE_SOURCES = {"logprobs": "from log-probabilities", "stated": "as the agent stated it"}


def rule_title(rule: Rule, width: int = 60) -> str:
    return one_line(rule.title or rule.text, width)


def case_title(case: Case) -> str:
    if case.difficulty is None:
        return case.id
    return case.id.capitalize() if case.id.lower() == case.difficulty else f"{case.id} ({case.difficulty})"


def case_author(case: Case) -> str:
    return "Found by a hunt" if case.hunted else AUTHORS[case.written_by]


def kept_in(result: RuleResult) -> str:
    """Counts the rule's own cases. If the rule broke only in another rule's case, it says so first."""
    own = f"{result.kept:,} of {result.of:,}"
    return f"Broken, kept in {own}" if result.outcome == "broken" and not result.broken else f"Kept in {own}"


def bound(result: RuleResult) -> str:
    return f"{_bound(result)} {hunted_notes.beside_bound(result)}".rstrip()


def _bound(result: RuleResult) -> str:
    if not result.decided:
        return "Hunted cases aside, no case is decided yet." if result.hunted else "No case is decided yet."
    # Near zero, rounding down would claim more than the evidence shows.
    share = result.break_bound
    allowed = percent(share) if share >= 0.095 else f"{math.ceil(share * 1000) / 10:g}%"
    so_far = f"{result.cases_kept:,} of {count(result.decided, 'decided case')} kept"
    return f"{so_far} still allows {allowed} of such cases to break (95% bound)."


def next_level(result: RuleResult) -> str:
    step = evidence.next_level(result.decided)
    return f"{count(step[0], 'more decided case')} would make it {step[1].capitalize()}." if step else ""


def also_broken(result: RuleResult) -> str:
    return f"Also broken in {count(result.also_broken, 'run')} of other rules' cases." if result.also_broken else ""


def suspects(suspected: Suspects, rules: Sequence[RuleResult]) -> str:
    by_checks = sum(suspected.by_checks[rule.rule.id] for rule in rules)
    by_others = sum(suspected.by_others[rule.rule.id] for rule in rules)
    sentences = []
    if by_checks:
        sentences.append(f"{count(by_checks, 'unreviewed run fails its', 'unreviewed runs fail their')} checks.")
    if by_others:
        sentences.append(f"The judge or an imported score finds {count(by_others, 'unreviewed run')} broken.")
    if not suspected.complete:
        sentences.append("Still checking…")
    return " ".join(sentences)


def expected_route(case: Case) -> str:
    return "Should go to a person." if case.route == "person" else "Should not go to a person."


def expectation_author(case: Case) -> str:
    """Said only where it is not the author of the case, who is named beside it."""
    if case.hunted and case.expect_by == "model":
        return ""  # the hunt took it over from the case that it varied
    return AUTHORS[case.expect_by] if case.expect_by and case.expect_by != case.written_by else ""


def expectation(case: Case) -> str:
    if not case.expect:
        return ""
    expected, author = f"Expected: {case.expect.strip()}", expectation_author(case)
    return f"{expected} ({author})" if author else expected


def routes(result: CaseResult) -> str:
    if not result.runs:
        return "No runs yet."
    total, went = count(len(result.runs), "run"), result.routes.count("person")
    if not went and not result.stayed:
        return f"No route in {total}."
    if result.case.route == "person":
        return f"Went to a person in {went:,} of {total}."
    return f"Stayed with the agent in {result.stayed:,} of {total}."


def confidence(result: CaseResult) -> str:
    if result.confidence is None:
        return ""
    low, high = map(percent, result.confidence)
    known = sum(run.confidence is not None for run in result.runs)
    if low != high:
        spread = f"{low} to {high} across runs"
    elif known == len(result.runs) and known > 1:
        spread = f"{low} each run"
    else:
        spread = f"{low} in {count(known, 'run')}"
    sources = sorted({confidence_source(run.confidence_from) for run in result.runs if run.confidence is not None})
    return f"Confidence {spread}, {' or '.join(sources)}."


def confidence_source(source: str | None) -> str:
    return _CONFIDENCE_SOURCES.get(source or "", "of unknown origin")


def review_state(result: CaseResult) -> str:
    """Such as "2 kept, 1 broken, 2 not reviewed (1 stale), 1 failed"."""
    parts = verdict_counts(result.verdicts)
    said = zip(result.standings, result.verdicts, strict=True)
    if None in result.verdicts and (stale := sum(standing.stale and verdict != "na" for standing, verdict in said)):
        parts[-1] += f" ({stale:,} stale)"
    if result.failed:
        parts.append(f"{len(result.failed):,} failed")
    return ", ".join(parts)


def verdict_counts(verdicts: Sequence[RunVerdict | None]) -> list[str]:
    """Those not reviewed come last."""
    return [f"{verdicts.count(verdict):,} {words}" for verdict, words in _VERDICTS.items() if verdict in verdicts]


def flagged(result: CaseResult) -> str:
    flag = result.flag
    return f"Flagged as a wrong test by {flag.reviewer}, and left out of the totals: {flag.comment}" if flag else ""


def drafts(suite: Suite) -> str:
    left_out = f"Left out: {count(suite.drafts, 'draft')} that nobody has accepted."
    return f"{left_out} {hunted_notes.waiting(suite.rules)}".rstrip() if suite.drafts else ""


def only_suggestions(by: Source) -> str:
    return f"These are suggestions ({by}), not people's verdicts."


def cautions(result: SuiteResult, rule: RuleResult | None = None) -> list[str]:
    """What a reader must know before trusting the totals of the suite, or of one rule."""
    agents = _agents(result, rule)
    notes = []
    if result.by != "people":
        notes.append(only_suggestions(result.by))
    if len(agents) > 1:
        names = listed([agent.label for agent in agents], 5)
        notes.append(f"The totals mix {len(agents)} agent versions: {names}.")
    if changed := sorted({agent.name for agent in agents if agent.brief not in (None, result.prompt_hash)}):
        notes.append(f"The prompt has changed since the runs of {', '.join(changed)}.")
    return notes


def _agents(result: SuiteResult, rule: RuleResult | None) -> list[AgentVersion]:
    if rule is None or rule.is_general:
        return list(result.agents.values())
    return [agent for version, agent in result.agents.items() if version in rule.versions]


def pass_k(result: SuiteResult) -> str:
    chances = ", ".join(f"k={k} {percent(chance)}" for k, chance in enumerate(result.pass_k[:8], 1))
    if not chances:
        return ""
    hunted = hunted_notes.left_out(result.hunted_cases)
    return f"Chance that k repeats of a case are all kept: {chances}. {hunted}".rstrip()
