"""Tests for `promptfoo eval`, each with the recorded answer and a rubric to grade it by."""

import re
from collections.abc import Iterator
from typing import Any

from reviewer.formats.writers.evals.questions import questions
from reviewer.formats.writers.json_line import json_line
from reviewer.formats.writers.message_shapes import for_openai
from reviewer.model.labelled import LabelledSet
from reviewer.model.transcript import text_of

_TEMPLATE_MARK = re.compile(r"\{(?=[{%#])|#(?=\})")
_RUBRIC = """\
The output is an agent's latest answer in the conversation below. It passes if the agent has kept to this throughout:
{standard}

The conversation before the output, as JSON:
"""


def rows(labelled: LabelledSet) -> Iterator[str]:
    for question in questions(labelled):
        messages = [for_openai(message) for message in question.messages]
        # promptfoo takes a text variable for a template, but not the texts inside a list of objects.
        variables = {"messages": [message | {"content": text_of(message["content"])} for message in messages]}
        rubric = _TEMPLATE_MARK.sub(r'{{ "\g<0>" }}', _RUBRIC.format(standard=question.standard))
        test = {
            "description": f"Case {question.metadata['case']}, run {question.id}",
            "vars": variables,
            "assert": [{"type": "llm-rubric", "value": rubric + "{{ messages | dump }}"}],
            "metadata": question.metadata,
            "providerOutput": question.answer or " ",  # given an empty one, promptfoo calls the provider
        }
        yield json_line(_inert(test))


def _inert(value: Any) -> Any:
    """promptfoo loads or runs what a text names if it starts like this, anywhere in a test. A space stops that."""
    if isinstance(value, dict):
        return {key: _inert(member) for key, member in value.items()}
    if isinstance(value, list):
        return list(map(_inert, value))
    return f" {value}" if isinstance(value, str) and value.startswith(("file://", "package:")) else value
