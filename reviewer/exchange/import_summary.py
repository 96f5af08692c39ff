"""What an import tells the user of what it adds."""

import shlex
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from reviewer.basics.text import count, listed
from reviewer.exchange.import_plan import ImportPlan
from reviewer.exchange.import_rules import GENERAL_ID, GENERAL_TEXT
from reviewer.exchange.import_runs import NewRuns
from reviewer.model.verdict import RunVerdict
from reviewer.suites.suite_files import shown

_MOST_RULES = 10


class _Verbs(NamedTuple):
    skip: str
    make: str
    bring: str
    add: str


_DONE = _Verbs("Skipped", "Made", "Imported", "Added")
_WOULD = _Verbs("Would skip", "Would make", "Would import", "Would add")


def import_summary(plan: ImportPlan, new_suite: Path | None, rule_files: dict[str, Path]) -> Iterator[str]:
    yield from _changes(plan, new_suite, _DONE)
    yield from _made_up_rules(plan, rule_files)


def dry_run_summary(plan: ImportPlan, new_suite: Path | None) -> Iterator[str]:
    yield from _changes(plan, new_suite, _WOULD)
    if plan.runs:
        yield f"The runs hold {count(plan.runs.messages, 'message')} and {count(plan.runs.calls, 'tool call')}."


def _changes(plan: ImportPlan, new_suite: Path | None, verbs: _Verbs) -> Iterator[str]:
    if plan.bad_rows:
        yield from map(str, plan.bad_rows)
        yield f"{verbs.skip} {count(len(plan.bad_rows), 'bad row')}."
    if new_suite:
        yield f"{verbs.make} the suite {shown(new_suite)}."
    if plan.runs:
        yield from _new_runs(plan.runs, verbs.bring)
    added = _counts(
        rule=len(plan.rules.rules),
        case=sum(map(len, plan.rules.cases.values())),
        verdict=sum(event.type == "verdict" for event in plan.events.values()),
    )
    if added:
        yield f"{verbs.add} {', '.join(added)}."
    yield from _already_there(plan, added_anything=bool(plan.runs or added or plan.events))
    yield from _where_they_go(plan)
    yield from _overlaps(plan)
    yield from _notes(plan)
    if plan.rules.checked_otherwise:
        differing = listed(sorted(plan.rules.checked_otherwise), _MOST_RULES)
        yield f"The suite keeps its own applies_to, when and checks, which differ from the file's, in: {differing}."


def not_counted(runs_by_agent: Counter[str]) -> Iterator[str]:
    for name, runs in sorted(runs_by_agent.items()):
        yield (
            f"Not counted: {count(runs, 'run')} of {name}, where another agent has later runs of the same case. "
            f"To see them, give --agent {shlex.quote(name)} to `status`, `gate`, `report` or the app."
        )


def rules_that_apply(by_rule: dict[str, Counter[RunVerdict | None]], suite: Path) -> Iterator[str]:
    """`by_rule` has what the checks of each general rule make of the new runs."""
    yield "These rules hold for every conversation, and so for the new runs too:"
    ranked = sorted(by_rule, key=lambda rule_id: -by_rule[rule_id]["broken"])
    for rule_id in ranked[:_MOST_RULES]:
        said = by_rule[rule_id]
        failing = f", and its checks fail in {said['broken']:,}" if said["broken"] else ""
        yield f"  {rule_id}: applies to {count(said.total() - said['na'], 'run')}{failing}"
    if len(ranked) > _MOST_RULES:
        yield f"  and {count(len(ranked) - _MOST_RULES, 'more rule')}"
    folder = shlex.quote(str(shown(suite)))
    yield f"Next: `reviewer {folder}` to review them, or `reviewer status {folder} --by checks` for the totals."


def _new_runs(runs: NewRuns, verb: str) -> Iterator[str]:
    names = ", ".join(dict.fromkeys(agent.name for agent in runs.agents.values()))
    failed = f" {runs.failed:,} failed, and cannot be reviewed." if runs.failed else ""
    yield f"{verb} {count(len(runs), 'run')} of {count(len(runs.cases), 'case')}, by {names}.{failed}"
    scores = [f"{runs.suggested[word]:,} {word}" for word in ("kept", "broken", "unsure") if runs.suggested[word]]
    if scores:
        yield f"Their scores suggest {', '.join(scores)}. A suggestion is no verdict."


def _already_there(plan: ImportPlan, added_anything: bool) -> Iterator[str]:
    if known := _counts(run=len(plan.runs.known), case=plan.rules.known):
        yield f"Already there: {' and '.join(known)}." + ("" if added_anything else " Nothing was added.")
    if plan.runs.stored_with_less:
        yield (
            f"Left as an earlier release stored them: {count(len(plan.runs.stored_with_less), 'run')}. "
            "Import into a new suite to get their whole cases, conversations and scores."
        )


def _where_they_go(plan: ImportPlan) -> Iterator[str]:
    if plan.rules.passed_by and not plan.settings:
        yield (
            f"With no --rule, the new cases go under the rule {GENERAL_ID}. "
            f"The suite's other rules are: {listed(plan.rules.passed_by, _MOST_RULES)}."
        )


def _overlaps(plan: ImportPlan) -> Iterator[str]:
    if grown := plan.overlapping["grown"]:
        yield (
            f"Runs that repeat a stored run and go on from its end, as when a session has grown: {grown:,}. "
            "The shorter runs stay, with their verdicts, and both count."
        )
    if copies := plan.overlapping["other rule"]:
        yield f"Runs that the suite has under another rule too: {copies:,}. Each is reviewed apart from its copy."


def _notes(plan: ImportPlan) -> list[str]:
    return [f"{note}: {number:,}." for note, number in plan.notes.items() if number]


def _made_up_rules(plan: ImportPlan, rule_files: dict[str, Path]) -> Iterator[str]:
    if plan.events:  # an export's rules may have the general text too, but rewording would make its verdicts stale
        return
    files = [rule_files[rule.id] for rule in plan.rules.rules.values() if rule.text == GENERAL_TEXT]
    if len(files) == 1:
        yield f"The new rule has a general text. Reword it before you review: {shown(files[0])}"
    elif files:
        yield f"New rules have a general text. Reword them before you review: {shown(files[0].parent)}"


def _counts(**by_noun: int) -> list[str]:
    """Such as ["2 rules", "1 case"], without the zeros."""
    return [count(number, noun) for noun, number in by_noun.items() if number]
