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
    by_case: dict[CaseAddress, Example] = {}
    for event, case, run in _each_verdict_in_turn(oldest_first):
        if len(by_case) < MAX_EXAMPLES and run.address not in by_case:
            text = example_text(rule, case, contents.run(run.id), str(event.verdict), event.comment)
            if len(text) <= MAX_EXAMPLE_SIZE:
                by_case[run.address] = Example(run.address, event.wording, run.output, text)
    return list(by_case.values())


def _commented_verdicts(contents: Contents, rule: Rule) -> Iterator[_CommentedVerdict]:
    """Those under this rule that agree with how their run now stands."""
    for address in _cases_covered(contents, rule):
        _, case = contents.cases[address]
        for run_id, standing in contents.standings(address).get(rule.id, {}).items():
            for event in (*standing.opinions.values(), standing.settlement):
                if event and event.comment.strip() and event.verdict == standing.verdict:
                    yield _CommentedVerdict(event, case, contents.summaries[run_id])


def _cases_covered(contents: Contents, rule: Rule) -> list[CaseAddress]:
    """Less those that are flagged as a wrong test of it."""
    own = [CaseAddress.of(rule.id, case.id) for case in rule.cases]
    covered = contents.cases if rule.applies_to == "all" else own
    return [address for address in covered if address.rule != rule.id or not contents.flag(address)]


def _each_verdict_in_turn(verdicts: list[_CommentedVerdict]) -> Iterator[_CommentedVerdict]:
    by_verdict = ([each for each in verdicts if each.event.verdict == wanted] for wanted in ("broken", "kept", "na"))
    return filter(None, chain.from_iterable(zip_longest(*by_verdict)))
