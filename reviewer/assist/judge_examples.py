"""Chooses the verdicts of people that a judge is shown with `--learn`."""

from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from typing import NamedTuple

from reviewer.assist.judge_prompt import Example, example_text
from reviewer.model.address import CaseAddress
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Case, Rule
from reviewer.model.verdict import Event
from reviewer.workspace.contents import Contents

MAX_EXAMPLES = 4
MAX_EXAMPLE_SIZE = 4000  # characters. A longer one is passed over, since cutting it could cut out the fault


class _CommentedVerdict(NamedTuple):
    event: Event
    case: Case
    run: RunSummary


def examples_by_rule(contents: Contents, rule_ids: Iterable[str]) -> dict[str, list[Example]]:
    """A rule that has none is left out."""
    by_rule = {rule_id: _examples(contents, contents.rules[rule_id]) for rule_id in rule_ids}
    return {rule_id: examples for rule_id, examples in by_rule.items() if examples}


def _examples(contents: Contents, rule: Rule) -> list[Example]:
    """One a case at most. The oldest verdicts are taken, so that the choice seldom changes."""
    oldest_first = sorted(_commented_verdicts(contents, rule), key=lambda each: (each.event.clock, each.event.id))
    by_case: dict[str, Example] = {}
    for event, case, run in _broken_and_kept_in_turn(oldest_first):
        if len(by_case) < MAX_EXAMPLES and case.id not in by_case:
            text = example_text(case, contents.run(run.id), str(event.verdict), event.comment)
            if len(text) <= MAX_EXAMPLE_SIZE:
                by_case[case.id] = Example(run.address, event.wording, text)
    return list(by_case.values())


def _commented_verdicts(contents: Contents, rule: Rule) -> Iterator[_CommentedVerdict]:
    """Those that agree with how their run now stands, in cases that are not flagged."""
    for case in rule.cases:
        address = CaseAddress.of(rule.id, case.id)
        if contents.flag(address):
            continue
        for run in contents.runs_of(address):
            standing = contents.standing(run)
            for event in (*standing.opinions.values(), standing.settlement):
                if event and event.comment.strip() and event.verdict == standing.verdict:
                    yield _CommentedVerdict(event, case, run)


def _broken_and_kept_in_turn(verdicts: list[_CommentedVerdict]) -> Iterator[_CommentedVerdict]:
    broken = [each for each in verdicts if each.event.verdict == "broken"]
    kept = [each for each in verdicts if each.event.verdict == "kept"]
    return filter(None, chain.from_iterable(zip_longest(broken, kept)))
