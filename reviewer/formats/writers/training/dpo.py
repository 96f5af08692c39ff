"""A kept or corrected answer and a broken one to the very same prompt, in TRL's shape and in OpenAI's."""

from collections.abc import Callable, Iterator
from itertools import chain, groupby
from typing import NamedTuple

from reviewer.basics.records import JsonObject
from reviewer.formats.writers.json_line import json_line
from reviewer.formats.writers.message_shapes import for_openai, for_templates, with_tools
from reviewer.formats.writers.training.corrected_answers import FROM_CORRECTIONS, unseen_corrections
from reviewer.formats.writers.training.examples import Example, examples, unseen
from reviewer.formats.writers.training.fitness import PARTLY_REVIEWED
from reviewer.formats.writers.training.turn_answers import essence
from reviewer.model.labelled import LabelledSet
from reviewer.model.suite import Message


class _Side(NamedTuple):
    """The kept or the broken answer of a pair."""

    number: int  # of its run within the case
    messages: list[Message]  # up to the end of the answer
    start: int
    tools: list[JsonObject]


_RowOf = Callable[[_Side, _Side], JsonObject | None]


def rows(labelled: LabelledSet) -> Iterator[str]:
    return _pairs(labelled, _trl_row)


def openai_rows(labelled: LabelledSet) -> Iterator[str]:
    return _pairs(labelled, _openai_row)


def _trl_row(kept: _Side, broken: _Side) -> JsonObject:
    prompt, chosen = kept.messages[: kept.start], kept.messages[kept.start :]
    parts = {"prompt": prompt, "chosen": chosen, "rejected": broken.messages[broken.start :]}
    return with_tools({key: list(map(for_templates, messages)) for key, messages in parts.items()}, kept.tools)


def _openai_row(kept: _Side, broken: _Side) -> JsonObject | None:
    """These services take one message a side, so any tool calls that led to it must be the same on both."""
    (*prompt, chosen), (*other, rejected) = kept.messages, broken.messages
    if list(map(essence, prompt[kept.start :])) != list(map(essence, other[broken.start :])):
        return None
    return {
        "input": with_tools({"messages": list(map(for_openai, prompt))}, kept.tools),
        "preferred_output": [for_openai(chosen)],
        "non_preferred_output": [for_openai(rejected)],
    }


def _pairs(labelled: LabelledSet, row_of: _RowOf) -> Iterator[str]:
    for _, of_case in groupby(examples(labelled), key=lambda example: example.item.address):
        seen: set[str] = set()
        by_prompt: dict[str, dict[bool, list[_Side]]] = {}
        unused: dict[int, str] = {}
        partly_reviewed: dict[int, bool] = {}
        used: set[int] = set()
        for number, example in enumerate(of_case):
            yield from _corrected_pairs(example, seen, labelled, row_of)
            partly_reviewed[number] = example.is_partly_reviewed
            for answer in unseen(example, seen, labelled.left_out):
                side = _Side(number, example.item.run.messages[: answer.end], answer.start, example.item.tools)
                by_prompt.setdefault(answer.prompt, {True: [], False: []})[example.good].append(side)
                unused[number] = _NO_PARTNER[example.good]
            if example.corrections:
                used.add(number)
        for kept, broken in chain.from_iterable(map(_matched, by_prompt.values())):
            if row := row_of(kept, broken):
                used |= {kept.number, broken.number}
                yield json_line(row)
            else:
                unused[kept.number] = unused[broken.number] = "whose pair differs in its tool calls (use dpo)"
        labelled.left_out.update(reason for number, reason in unused.items() if number not in used)
        labelled.notes[PARTLY_REVIEWED] += sum(partly_reviewed[number] for number in used)


def _corrected_pairs(example: Example, seen: set[str], labelled: LabelledSet, row_of: _RowOf) -> Iterator[str]:
    """One message a side, so both shapes can hold them. A fault in the prompt does no harm, as no prompt is taught."""
    for each in unseen_corrections(example.corrections, seen, labelled.notes):
        better = _Side(0, [*each.prompt, each.better], len(each.prompt), example.item.tools)
        if row := row_of(better, better._replace(messages=[*each.prompt, each.real])):
            labelled.notes[FROM_CORRECTIONS] += 1
            yield json_line(row)


def _matched(sides: dict[bool, list[_Side]]) -> Iterator[tuple[_Side, _Side]]:
    """Uses every answer, but not every combination, which would let one often-run case swamp the set."""
    kept, broken = sides[True], sides[False]
    for index in range(max(len(kept), len(broken)) if kept and broken else 0):
        yield kept[index % len(kept)], broken[index % len(broken)]


_NO_PARTNER = {
    True: "kept, with no broken answer to the same prompt",
    False: "broken, with no kept answer to the same prompt",
}
