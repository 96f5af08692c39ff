"""Samples for Inspect's `json_dataset`."""

from collections.abc import Iterator

from reviewer.basics.records import JsonObject
from reviewer.formats.writers.evals.questions import questions
from reviewer.formats.writers.json_line import json_line
from reviewer.formats.writers.message_shapes import for_templates
from reviewer.model.labelled import LabelledSet
from reviewer.model.suite import Message
from reviewer.model.transcript import text_of


def rows(labelled: LabelledSet) -> Iterator[str]:
    for question in questions(labelled):
        sample = {"id": question.id, "input": list(map(_message, question.messages)), "target": question.standard}
        yield json_line(sample | {"metadata": question.metadata | {"answer": question.answer}})


def _message(message: Message) -> Message:
    shaped = for_templates(message)
    # Inspect would open a file that an image part names, so attachments become placeholders.
    shaped["content"] = text_of(shaped["content"])
    if shaped["role"] not in ("user", "assistant", "tool"):
        shaped["role"] = "system"
    if name := shaped.pop("name", None):
        shaped["function" if shaped["role"] == "tool" else "name"] = name
    if "tool_calls" in shaped:
        shaped["tool_calls"] = list(map(_call, shaped["tool_calls"]))
    return shaped


def _call(call: JsonObject) -> JsonObject:
    named, arguments = {"id": call["id"], "function": call["function"]["name"]}, call["function"]["arguments"]
    if isinstance(arguments, dict):
        return named | {"arguments": arguments}
    return named | {"arguments": {}, "parse_error": f"Not a JSON object: {text_of(arguments, parts=False)}"}
