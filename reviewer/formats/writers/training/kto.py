"""Single answers with a true or false label, for TRL's KTO trainer."""

from collections.abc import Iterator

from reviewer.formats.writers.json_line import json_line
from reviewer.formats.writers.message_shapes import for_templates, with_tools
from reviewer.formats.writers.training.examples import examples, unseen
from reviewer.formats.writers.training.fitness import PARTLY_REVIEWED
from reviewer.model.labelled import LabelledSet


def rows(labelled: LabelledSet) -> Iterator[str]:
    seen: set[str] = set()
    for example in examples(labelled):
        messages = [for_templates(message) for message in example.item.run.messages]
        answers = unseen(example, seen, labelled.left_out)
        if answers and example.is_partly_reviewed:
            labelled.notes[PARTLY_REVIEWED] += 1
        for answer in answers:
            row = {"prompt": messages[: answer.start], "completion": messages[answer.start : answer.end]}
            yield json_line(with_tools(row | {"label": example.good}, example.item.tools))
