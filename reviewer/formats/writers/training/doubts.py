"""Recognises a conversation that is broken or disputed, wherever it turns up again.

A second import may hold it under another id, rule or agent, with another system prompt or other tools, or inside a
longer conversation. So only what the human, the agent and its tools said is compared.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any
from unicodedata import normalize

from reviewer.basics.records import digest
from reviewer.formats.writers.message_shapes import for_templates
from reviewer.model.suite import Message

Outline = tuple[str, ...]  # a hash of each thing that was said


def outline(messages: Sequence[Message]) -> Outline:
    return tuple(digest(said) for message in messages for said in _things_said(message))


class DoubtfulConversations:
    def __init__(self) -> None:
        self._outlines: set[Outline] = set()
        self._lengths: dict[str, set[int]] = {}  # by the hash that they end with

    def add(self, doubtful: Outline) -> None:
        if doubtful:
            self._outlines.add(doubtful)
            self._lengths.setdefault(doubtful[-1], set()).add(len(doubtful))

    def holds(self, whole: Outline) -> bool:
        return whole in self._outlines

    def found_in(self, whole: Outline) -> bool:
        return any(
            whole[end - length : end] in self._outlines
            for end, last in enumerate(whole, 1)
            for length in self._lengths.get(last, ())
            if length <= end
        )


def _things_said(message: Message) -> Iterator[object]:
    shaped = for_templates(message)
    role, calls = shaped["role"], shaped.get("tool_calls", [])
    if role != "system" and (shaped["content"] or not calls):
        yield role, _gist(shaped["content"])
    for call in calls:
        yield "call", call["function"]


def _gist(content: Any) -> Any:
    """Without what differs between copies: the spacing of text, the layout of JSON and a turn's confidence."""
    if not isinstance(content, str):
        return content
    text = " ".join(normalize("NFC", content).split())
    if text.startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            value = json.loads(text)
            return value | {"confidence": None} if isinstance(value, dict) else value
    return text
