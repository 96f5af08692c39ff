"""Agreement and the estimate, as sentences and as JSON."""

from collections.abc import Iterator
from typing import NamedTuple

from reviewer.analysis.agreement import Agreement, People, Score
from reviewer.analysis.estimate import Estimate
from reviewer.analysis.statistics import Figure
from reviewer.basics.records import JsonObject
from reviewer.basics.text import count, percent
from reviewer.presentation import certainty, hunted_notes

_MACHINE_NAMES = {"judge": "the judge", "imported": "the imported scores", "checks": "the checks"}
_SCALE = "where 0 is no better than guessing and 1 is perfect"


class Section(NamedTuple):
    title: str
    lines: list[str]


def as_text(agreement: Agreement, estimate: Estimate) -> str:
    paragraphs = ["\n  ".join([title, *lines]) for title, lines in sections(agreement, estimate)]
    return "\n\n".join([*notes(agreement), *paragraphs])


def notes(agreement: Agreement) -> list[str]:
    models = agreement.judge_models
    lines = [f"The judge's suggestions mix {len(models)} models: {', '.join(models)}."] if len(models) > 1 else []
    if agreement.has_general_rules:
        lines.append(
            "A run counts once under each rule that it is judged under, and a case is kept only if it keeps every rule "
            "that applies. `--rule ID` shows one rule."
        )
    return lines


def sections(agreement: Agreement, estimate: Estimate) -> Iterator[Section]:
    people = agreement.people
    counts = f"{count(people.reviewers, 'reviewer')}, {count(people.disputed, 'disputed run')}."
    yield Section("People", [counts, _alpha(people), *_people_on_na(people)])
    if agreement.sights:
        yield Section("Blind verdicts", list(_sight_lines(agreement)))
    blind = {score.by: score for score in agreement.blind}
    for score in agreement.machines:
        none_blind = [] if score.by in blind else ["No blind verdict to score it on, so these figures may flatter it."]
        yield Section(score.by.capitalize(), [*_score_lines(score), *_left_out_of_score(score), *none_blind])
        if score.by in blind:
            yield _blind_section(blind.pop(score.by))
    yield from map(_blind_section, blind.values())
    if not (agreement.machines or agreement.blind):
        yield Section("Machines", ["No machine has a suggestion on a run that people found kept or broken."])
    yield Section("Estimate", [*_estimate_lines(estimate), *filter(None, [hunted_notes.left_out(estimate.hunted)])])
    if people.alpha or agreement.machines or agreement.blind or estimate.kept:
        yield Section("The ranges", [certainty.LIKELY])


def _blind_section(score: Score) -> Section:
    return Section(
        f"{score.by.capitalize()}, on blind verdicts only", [*_score_lines(score), *_left_out_of_score(score)]
    )


def _sight_lines(agreement: Agreement) -> Iterator[str]:
    sights = agreement.sights
    if sights["blind"]:
        yield f"Given with no machine's suggestion in view: {sights['blind']:,} of {count(sights.total(), 'verdict')}."
    else:
        yield "There are none. Seeing a suggestion sways a verdict, so review some runs in blind mode, which hides it."
    if in_view := sights["in view"] + sights["changed"]:
        yield f"Not blind: {count(in_view, 'verdict')} given with a suggestion in view."
    if sights["changed"]:
        yield f"Of those, {sights['changed']:,} replaced a blind verdict that said otherwise, which is not scored."
    if sights["unknown"]:
        unknown = count(sights["unknown"], "verdict")
        yield f"Not known to be blind: {unknown} from a script, a sheet, an import or an earlier release."


def _alpha(people: People) -> str:
    if not people.runs:
        return "How far they agree is not known yet: no run has verdicts from two people."
    size = f"{count(people.runs, 'run')} of {count(people.cases, 'case')}"
    if people.alpha is None:
        return f"Every verdict on the {size} that people share is the same, so agreement cannot be told from luck."
    return (
        f"On {size} with verdicts from two people or more, they agree at {_number(people.alpha)}, "
        f"{_SCALE} (Krippendorff's alpha)."
    )


def _people_on_na(people: People) -> Iterator[str]:
    if people.na:
        yield f'"Does not apply" counts as an answer of its own. Someone gave it on {count(people.na, "run")}.'


def _score_lines(score: Score) -> Iterator[str]:
    if score.agreement is None:
        yield "No run is left to score it on."
        return
    size = f"{count(score.runs, 'run')} of {count(score.cases, 'case')}"
    yield f"Agrees with people on {score.agreeing:,} of {size}: {_share(score.agreement)}."
    if score.kappa:
        yield f"Allowing for luck, that is {_number(score.kappa)}, {_SCALE} (Cohen's kappa)."
    else:
        yield f"That cannot be told from luck: both found every run {'kept' if score.kept else 'broken'}."
    if score.catches:
        yield f"Catches {score.caught:,} of {count(score.broken, 'broken run')}: {_share(score.catches)}."
    else:
        yield "How many broken runs it catches is not known: people found none of these runs broken."
    if score.flags:
        yield f"Wrongly flags {score.flagged:,} of {count(score.kept, 'kept run')}: {_share(score.flags)}."
    else:
        yield "How many kept runs it flags is not known: people found none of these runs kept."


def _left_out_of_score(score: Score) -> Iterator[str]:
    if score.missed_as_na:
        runs = count(score.missed_as_na, "broken run")
        yield f"Counted as missed: {runs} where it said that the rule does not apply."
    if score.na:
        flagged = f" It found {score.na_flagged:,} of them broken." if score.na_flagged else ""
        yield f"Left out: {count(score.na, 'run')} where people or it said that the rule does not apply.{flagged}"
    if score.unanswered:
        yield f"Left out: {count(score.unanswered, 'run')} that people decided and it did not."
    if score.learned_from:
        yield f"Left out: {count(score.learned_from, 'case')} that it learned from."


def _estimate_lines(estimate: Estimate) -> Iterator[str]:
    kept = estimate.kept
    if kept is None or estimate.sample_alone is None:
        yield f"No estimate: {_why_no_estimate(estimate)}"
        return
    cases, sample = count(estimate.cases, "case"), f"a random sample of {estimate.sampled:,}"
    if estimate.sampled == estimate.cases:
        exact = f"{round(kept.value * estimate.cases):,} of {cases} ({percent(kept.value)})"
        yield f"Every run is reviewed, so there is nothing to estimate: kept in {exact}."
    elif estimate.by is None or estimate.machine_alone is None:
        yield f"Of {cases}, people would find {_share(kept)} kept, from {sample}."
    else:
        machine, machine_alone = _MACHINE_NAMES[estimate.by], percent(estimate.machine_alone)
        yield f"Of {cases}, people would find {_share(kept)} kept, from {sample} and {machine}."
        yield f"The sample alone gives {_share(estimate.sample_alone)}, and {machine} alone {machine_alone}."
    if estimate.open:
        yield f"Counted as not kept: {count(estimate.open, 'case')} left unsure or disputed."


def _why_no_estimate(estimate: Estimate) -> str:
    if not estimate.cases:
        return "only hunted cases have runs." if estimate.hunted else "no case has a run."
    if estimate.sample_stops_at:
        return (
            f"the random sample stops at {estimate.sample_stops_at}, which has runs with no verdict. "
            "Go on in random order."
        )
    return (
        "there is no random sample yet. In the app, switch to the random order and review with no filter. "
        "Verdicts given in any other order would skew it."
    )


def _share(figure: Figure) -> str:
    return f"{percent(figure.value)} (likely {percent(figure.low)} to {percent(figure.high)})"


def _number(figure: Figure) -> str:
    return f"{figure.value:z.2f} (likely {figure.low:z.2f} to {figure.high:z.2f})"


def as_json(agreement: Agreement, estimate: Estimate) -> JsonObject:
    people, sights = agreement.people, agreement.sights
    blind = {score.by: _score_json(score) for score in agreement.blind}
    return {
        "people": {
            "reviewers": people.reviewers,
            "runs": people.runs,
            "cases": people.cases,
            "disputed": people.disputed,
            **_figures_json(alpha=people.alpha),
        },
        "machines": [_score_json(score) | {"blind": blind.get(score.by)} for score in agreement.machines],
        "blind": {
            "verdicts": sights["blind"],
            "in_view": sights["in view"] + sights["changed"],
            "changed": sights["changed"],
            "unknown": sights["unknown"],
            "machines": list(blind.values()),
        },
        "estimate": {
            "cases": estimate.cases,
            "sampled": estimate.sampled,
            "hunted": estimate.hunted,
            "by": estimate.by,
            **_figures_json(kept=estimate.kept),
            "why_not": None if estimate.kept else _why_no_estimate(estimate),
        },
        "notes": notes(agreement),
    }


def _score_json(score: Score) -> JsonObject:
    counts = ("runs", "cases", "kept", "broken", "unanswered", "learned_from", "na", "na_flagged", "missed_as_na")
    return {
        "by": score.by,
        **{name: getattr(score, name) for name in counts},
        **_figures_json(agreement=score.agreement, kappa=score.kappa, catches=score.catches, flags=score.flags),
    }


def _figures_json(**figures: Figure | None) -> JsonObject:
    fields: JsonObject = {}
    for name, figure in figures.items():
        fields[name] = round(figure.value, 6) if figure else None
        fields[f"{name}_interval"] = [round(figure.low, 6), round(figure.high, 6)] if figure else None
    return fields
