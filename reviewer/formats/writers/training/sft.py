"""Kept conversations, for supervised fine-tuning."""

from collections.abc import Iterator

from reviewer.formats.writers.json_line import json_line
from reviewer.formats.writers.message_shapes import for_openai, with_tools
from reviewer.formats.writers.training.examples import examples, unseen
from reviewer.formats.writers.training.fitness import BREAKS_ANOTHER, PARTLY_REVIEWED
from reviewer.model.labelled import LabelledSet


def rows(labelled: LabelledSet) -> Iterator[str]:
    seen: set[str] = set()
    for example in examples(labelled):
        item, answers = example.item, example.answers
        if not example.good:
            labelled.left_out[BREAKS_ANOTHER if example.is_also_kept else "broken"] += 1
        elif unseen(example, seen, labelled.left_out):
            labelled.notes[PARTLY_REVIEWED] += int(example.is_partly_reviewed)
            messages = [for_openai(message) for message in item.run.messages[: answers[-1].end]]
            for given in messages[: answers[0].start]:
                if given["role"] == "assistant":
                    given["weight"] = 0  # the case's author wrote it, and nobody judged it
            yield json_line(with_tools({"messages": messages}, item.tools))
