"""A run cut into its answers, each with hashes that tell it from every other."""

from typing import NamedTuple

from reviewer.basics.records import digest
from reviewer.formats.writers.message_shapes import for_templates
from reviewer.formats.writers.training.doubts import Outline, outline
from reviewer.model.labelled import LabelledRun
from reviewer.model.run import Run
from reviewer.model.suite import Message


class Answer(NamedTuple):
    """What the agent said and did in one turn: `messages[start:end]`."""

    turn: int
    start: int
    end: int
    prompt: str  # a hash of the tools and of all that came before
    key: str  # a hash of the prompt and the answer, confidence aside
    outline: Outline  # of the conversation up to its end
    outline_key: str  # a hash of that


def answers_of(item: LabelledRun) -> list[Answer]:
    run, messages = item.run, item.run.messages
    answers, prompt, done = [], digest(item.tools), 0
    so_far: Outline = ()
    for number, end in enumerate(_answer_ends(run), 1):
        start = end - 1
        while start > done and messages[start - 1].get("role") in ("assistant", "tool", "function"):
            start -= 1
        prompt = digest(prompt, [essence(message) for message in messages[done:start]])
        said = [essence(message) for message in messages[start:end]]
        key = digest(prompt, _without_confidence(said, run, number))
        so_far += outline(messages[done:end])
        answers.append(Answer(number, start, end, prompt, key, so_far, digest(so_far)))
        prompt, done = digest(prompt, said), end
    return answers


def _answer_ends(run: Run) -> list[int]:
    """The index after each answer. The last answer of an invalid run gave no turn, and counts too."""
    ends, messages = [turn.message + 1 for turn in run.turns], run.messages
    if run.status == "invalid" and messages and messages[-1].get("role") == "assistant" and len(messages) not in ends:
        ends.append(len(messages))
    return ends


def _without_confidence(said: list[object], run: Run, turn_number: int) -> list[object]:
    """If the answer ends with a JSON turn, its other fields take the place of that message."""
    if turn_number > len(run.turns):
        return said
    turn = run.turns[turn_number - 1]
    if not turn.route or run.messages[turn.message].get("tool_calls"):
        return said
    return [*said[:-1], turn.profile, turn.reply, turn.route]


def essence(message: Message) -> object:
    """What a model reads in a message. The ids of tool calls are random, so they are no part of it."""
    shaped = for_templates(message)
    calls = [call["function"] for call in shaped.get("tool_calls", [])]
    return shaped["role"], shaped["content"], shaped.get("name"), calls
