"""Kept and corrected conversations, for supervised fine-tuning."""

from collections.abc import Iterator

from reviewer.formats.writers.json_line import json_line
from reviewer.formats.writers.message_shapes import for_openai, with_tools
from reviewer.formats.writers.training.corrected_answers import FROM_CORRECTIONS, leave_out, unseen_corrections
from reviewer.formats.writers.training.examples import Example, examples, unseen
from reviewer.formats.writers.training.fitness import BREAKS_ANOTHER, PARTLY_REVIEWED
from reviewer.model.labelled import LabelledSet
from reviewer.model.suite import Message

_AFTER_A_FAULT = "as an earlier message is or may be broken too (name the turn of each broken verdict, or use dpo)"
_UNJUDGED = "Of those, rows with earlier answers that nobody marked as kept (they have weight 0, which TRL ignores)"


def rows(labelled: LabelledSet) -> Iterator[str]:
    seen: set[str] = set()
    for example in examples(labelled):
        answers = example.answers
        if not example.good:
            yield from _corrected_rows(example, seen, labelled)
        elif unseen(example, seen, labelled.left_out):
            labelled.notes[PARTLY_REVIEWED] += int(example.is_partly_reviewed)
            yield _row(example, example.item.run.messages[: answers[-1].end], taught_from=answers[0].start)


def _corrected_rows(example: Example, seen: set[str], labelled: LabelledSet) -> Iterator[str]:
    """Some trainers learn every message of a row, so none may hold a known fault."""
    sound = [each for each in example.corrections if not each.follows_a_fault]
    leave_out(labelled.notes, _AFTER_A_FAULT, len(example.corrections) - len(sound))
    corrections = unseen_corrections(sound, seen, labelled.notes)
    if not corrections:
        labelled.left_out[BREAKS_ANOTHER if example.is_also_kept else "broken"] += 1
    for each in corrections:
        labelled.notes[FROM_CORRECTIONS] += 1
        labelled.notes[_UNJUDGED] += any(message.get("role") == "assistant" for message in each.prompt)
        yield _row(example, [*each.prompt, each.better], taught_from=len(each.prompt))


def _row(example: Example, conversation: list[Message], taught_from: int) -> str:
    messages = [for_openai(message) for message in conversation]
    for given in messages[:taught_from]:
        if given["role"] == "assistant":
            given["weight"] = 0  # nobody found it good
    return json_line(with_tools({"messages": messages}, example.item.tools))
