"""Single answers with a true or false label, for TRL's KTO trainer."""

from collections.abc import Iterator

from reviewer.formats.writers.json_line import json_line
from reviewer.formats.writers.message_shapes import for_templates, with_tools
from reviewer.formats.writers.training.corrected_answers import FROM_CORRECTIONS, unseen_corrections
from reviewer.formats.writers.training.examples import Example, examples, unseen
from reviewer.formats.writers.training.fitness import PARTLY_REVIEWED
from reviewer.model.labelled import LabelledSet
from reviewer.model.suite import Message


def rows(labelled: LabelledSet) -> Iterator[str]:
    seen: set[str] = set()
    for example in examples(labelled):
        messages, answers = example.item.run.messages, unseen(example, seen, labelled.left_out)
        if answers and example.is_partly_reviewed:
            labelled.notes[PARTLY_REVIEWED] += 1
        corrected_turns = {each.turn for each in example.corrections}  # there, the one bad message is known
        for answer in answers:
            if answer.turn not in corrected_turns:
                yield _row(example, messages[: answer.start], messages[answer.start : answer.end], example.good)
        for each in unseen_corrections(example.corrections, seen, labelled.notes):
            labelled.notes[FROM_CORRECTIONS] += 2
            yield _row(example, each.prompt, [each.better], label=True)
            yield _row(example, each.prompt, [each.real], label=False)


def _row(example: Example, prompt: list[Message], completion: list[Message], label: bool) -> str:
    row = {"prompt": list(map(for_templates, prompt)), "completion": list(map(for_templates, completion))}
    return json_line(with_tools(row | {"label": label}, example.item.tools))
