"""`reviewer agree`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from reviewer.analysis.statistics import Figure
from reviewer.basics.records import JsonObject
from reviewer.cli import options

if TYPE_CHECKING:
    from reviewer.analysis.agreement import Agreement
    from reviewer.analysis.estimate import Estimate


@click.command("agree")
@options.suite_argument
@options.rules_option
@options.json_option
@options.pin_option
@options.data_option
def command(suite: Path | None, rule_ids: tuple[str, ...], as_json: bool, agent: str | None, data: Path | None) -> None:
    """Show how far people and machines agree, and estimate the share of cases kept."""
    from reviewer.analysis.agreement import agreement
    from reviewer.analysis.estimate import estimate
    from reviewer.workspace.lookup import find_cases

    workspace = options.open_workspace(suite, data, agent=agent)
    cases = find_cases(workspace, rule_ids)
    found, estimated = agreement(workspace, cases), estimate(workspace, cases)
    if as_json:
        options.show_json(_json(found, estimated))
        return
    sections = found.sections(estimated.lines())
    options.show("\n\n".join([*found.notes, *("\n  ".join([title, *lines]) for title, lines in sections)]))


def _json(found: "Agreement", estimated: "Estimate") -> JsonObject:
    people = found.people
    return {
        "people": {
            "reviewers": people.reviewers,
            "runs": people.runs,
            "cases": people.cases,
            "disputed": people.disputed,
            **_figures(alpha=people.alpha),
        },
        "machines": [
            {
                "by": score.by,
                "runs": score.runs,
                "cases": score.cases,
                "kept": score.kept,
                "broken": score.broken,
                "unanswered": score.unanswered,
                "learned_from": score.learned_from,
                **_figures(agreement=score.agreement, kappa=score.kappa, catches=score.catches, flags=score.flags),
            }
            for score in found.machines
        ],
        "estimate": {
            "cases": estimated.cases,
            "sampled": estimated.sampled,
            "by": estimated.by,
            **_figures(kept=estimated.kept),
            "why_not": estimated.why_not or None,
        },
        "notes": found.notes,
    }


def _figures(**figures: Figure | None) -> JsonObject:
    fields: JsonObject = {}
    for name, figure in figures.items():
        fields[name] = round(figure.value, 6) if figure else None
        fields[f"{name}_interval"] = [round(figure.low, 6), round(figure.high, 6)] if figure else None
    return fields
