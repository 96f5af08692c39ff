"""Where a judge's "does not apply" may hide a break."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from reviewer.assist.judge_plan import Subject
from reviewer.basics.text import count, listed
from reviewer.model.address import CaseAddress
from reviewer.workspace.workspace import Workspace


def na_cautions(workspace: Workspace, subjects: Sequence[Subject]) -> Iterator[str]:
    excused = [each for each in subjects if workspace.suggestions.verdict(each.run, "judge", each.rule.id) == "na"]
    asked = _by_rule(subjects)
    contradicted = _by_rule(subject for subject in excused if _is_found_broken(workspace, subject))
    if held := _left_unsure(workspace, excused):
        yield (
            f"Left unsure, as the judge says that a rule does not apply to a case written for it: {listed(held, 10)}. "
            "Look at these in the app."
        )
    for rule_id, number in _by_rule(excused).items():
        if number == asked[rule_id]:
            yield f"The judge says that rule {rule_id} applies to none of these runs. That is no pass."
        if contradicted[rule_id]:
            runs = count(contradicted[rule_id], "run")
            yield f"The judge says that rule {rule_id} does not apply to {runs} that people or the checks find broken."


def _by_rule(subjects: Iterable[Subject]) -> Counter[str]:
    return Counter(subject.rule.id for subject in subjects)


def _left_unsure(workspace: Workspace, excused: list[Subject]) -> list[CaseAddress]:
    cases = dict.fromkeys(each.run.address for each in excused if each.rule.id == each.run.rule)
    return [address for address in cases if "unsure" in workspace.totals.of_case(address, "judge").verdicts]


def _is_found_broken(workspace: Workspace, subject: Subject) -> bool:
    run, rule_id = subject.run, subject.rule.id
    verdict = workspace.standing(run, rule_id).verdict or workspace.suggestions.verdict(run, "checks", rule_id)
    return verdict in ("broken", "disputed")
