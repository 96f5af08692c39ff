"""The sentences of a rule page, so that the app, `status` and the report all say the same."""

from collections.abc import Sequence

from reviewer.basics.text import count, listed, one_line, percent
from reviewer.model.run import AgentVersion
from reviewer.model.suite import Case, Rule, Suite
from reviewer.model.totals.results import CaseResult, RuleResult, SuiteResult, Suspects
from reviewer.model.verdict import RunVerdict, Source, Suggestion
from reviewer.presentation import certainty, hunted_notes

KINDS = {"must-do": "Must do", "must-not": "Must not", "may": "May"}
AUTHORS = {"person": "Written by hand", "model": "Written by a model", "imported": "Imported"}
MARKS = {"kept": "✓", "broken": "✗", "unsure": "?", "disputed": "≠", "na": "-", "open": "·", None: "·"}
OUTCOMES = {"kept": "Kept", "broken": "Broken", "open": "Undecided", "na": "Does not apply"}
SUGGESTS = {"checks": "Checks suggest", "judge": "The judge suggests", "imported": "The imported score suggests"}
_VERDICTS: dict[RunVerdict | None, str] = {
    "kept": "kept",
    "broken": "broken",
    "unsure": "unsure",
    "disputed": "disputed",
    "na": "not applicable",
    None: "not reviewed",
}


def rule_title(rule: Rule, width: int = 60) -> str:
    return one_line(rule.title or rule.text, width)


def case_title(case: Case) -> str:
    if case.difficulty is None:
        return case.id
    return case.id.capitalize() if case.id.lower() == case.difficulty else f"{case.id} ({case.difficulty})"


def case_author(case: Case) -> str:
    return "Found by a hunt" if case.hunted else AUTHORS[case.written_by]


def score(result: RuleResult, by: Source = "people", unit: bool = True) -> str:
    """Of the rule's own cases. A case that is still open never reads as kept, nor as broken."""
    of = count(result.of, "case") if unit else f"{result.of:,}"
    so_far = " so far" if result.kept + result.broken < result.of else ""
    if result.outcome == "broken" and not result.broken and not result.is_general:
        return "Broken in another rule's case"
    if result.broken and so_far:
        return f"Broken in {result.broken:,} of {of}{so_far}"
    if result.kept or result.broken:
        return f"Kept in {result.kept:,} of {of}{so_far}"
    return _why_no_score(result, by)


def _why_no_score(result: RuleResult, by: Source) -> str:
    if not result.of:
        return "Never applied" if result.unflagged else "No case counts" if result.cases else "No cases yet"
    if not result.runs:
        return "Not run yet"
    if result.reviewed:
        return "No case decided yet"
    return "Not reviewed yet" if by == "people" else "No suggestion yet"


def score_and_level(result: RuleResult, by: Source = "people") -> str:
    return " · ".join(filter(None, [score(result, by), certainty.level(result)]))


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
        return f"Whether it did is not known, in {total}."
    if result.case.route == "person":
        return f"Went to a person in {went:,} of {total}."
    return f"The agent went on by itself in {result.stayed:,} of {total}."


def confidence(result: CaseResult) -> str:
    """Follows `routes`."""
    if result.confidence is None:
        return ""
    low, high = map(percent, result.confidence)
    known = [run for run in result.runs if run.confidence is not None]
    sure = f"The agent was {low if low == high else f'{low} to {high}'} sure of its choice"
    if len(known) < len(result.runs):
        sure += f" in the {count(len(known), 'run that shows', 'runs that show')} it"
    is_stated = any(run.confidence_from == "stated" for run in known)
    return f"{sure}, by its own account." if is_stated else f"{sure}."


def review_state(result: CaseResult) -> str:
    """Such as "2 kept, 1 broken, 2 not reviewed (1 judged before a rewording), 1 failed"."""
    parts = verdict_counts(result.verdicts)
    said = zip(result.standings, result.verdicts, strict=True)
    if None in result.verdicts and (stale := sum(standing.stale and verdict != "na" for standing, verdict in said)):
        parts[-1] += f" ({stale:,} judged before a rewording)"
    if result.failed:
        parts.append(f"{len(result.failed):,} failed")
    return ", ".join(parts)


def verdict_counts(verdicts: Sequence[RunVerdict | None]) -> list[str]:
    """Those not reviewed come last."""
    return [f"{verdicts.count(verdict):,} {words}" for verdict, words in _VERDICTS.items() if verdict in verdicts]


def reason(suggestion: Suggestion) -> str:
    """Exports keep the checks' own words, which call going to a person "the route"."""
    if suggestion.by != "checks":
        return suggestion.why
    return suggestion.why.replace("the route is right", "it chose rightly whether to hand over")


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
