"""Runs and agents without keys, on their way in or out.

What was said and called stays as it is: that is what a reviewer judges, and a verdict holds its hash.
"""

from collections.abc import Sequence
from typing import Any

from reviewer.basics.credentials import PLACEHOLDER, keys_in, without_keys
from reviewer.model.run import AgentVersion, Run
from reviewer.model.suite import Message
from reviewer.model.transcript import text_of

_SHORTEST_ECHO = 8  # a shorter key, such as "none", may also be a word of the text


def agent_without_keys(agent: AgentVersion) -> AgentVersion:
    return agent.model_copy(update=without_keys(agent.model_dump(include={"name", "model", "parameters", "tools"})))


def run_without_keys(run: Run, agents_keys: Sequence[str] = ()) -> Run:
    """A server may have repeated, in its error, a key from the run's details or one of its agent's."""
    keys = [*keys_in(run.details), *agents_keys]
    cleaned = {
        "details": without_keys(without_echoes(run.details, keys)) if keys else run.details,
        "error": without_keys(without_echoes(run.error, keys)),
        "messages": list(map(_message, run.messages)),
    }
    if run.score:
        cleaned["score"] = run.score.model_copy(update={"why": without_keys(without_echoes(run.score.why, keys))})
    return run.model_copy(update=cleaned)


def without_echoes(value: Any, keys: list[str]) -> Any:
    """A copy of a JSON value in which no text repeats one of these keys."""
    if isinstance(value, dict):
        return {name: without_echoes(item, keys) for name, item in value.items()}
    if isinstance(value, list):
        return [without_echoes(item, keys) for item in value]
    for key in keys:
        if isinstance(value, str) and len(key) >= _SHORTEST_ECHO:
            value = value.replace(key, PLACEHOLDER)
    return value


def _message(message: Message) -> Message:
    """The address of an image or a file may be signed. Nobody reads it: it is shown as a placeholder."""
    content = message.get("content")
    return message | {"content": list(map(_part, content))} if isinstance(content, list) else message


def _part(part: Any) -> Any:
    cleaned = without_keys(part)
    return cleaned if text_of([cleaned]) == text_of([part]) else part
