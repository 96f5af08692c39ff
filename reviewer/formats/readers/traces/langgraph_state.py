"""A thread of LangGraph: its state, a checkpoint, or each state of its history."""

from collections.abc import Iterator
from typing import Any

from reviewer.basics.records import JsonObject
from reviewer.formats.readers.conversations.digging import as_list, dig, dig_text, without
from reviewer.formats.readers.conversations.model_call import error_in, model_among
from reviewer.formats.readers.conversations.named_scores import scores_in
from reviewer.formats.readers.files.rows import Place, filled
from reviewer.formats.readers.traces.span import Span, moment

_STATE = ("values", "channel_values", "checkpoint.channel_values")
_THREAD = ("thread_id", "checkpoint.thread_id", "config.configurable.thread_id", "metadata.thread_id")


def recognises(row: Any) -> bool:
    state = dig(row, *_STATE)
    return isinstance(state, dict) and ("messages" in state or dig(row, *_THREAD) is not None)


def read(place: Place, row: JsonObject) -> Iterator[Span]:
    state = dig(row, *_STATE)
    messages = as_list(state.get("messages"))
    yield Span(
        place=place,
        source="langgraph",
        trace=dig_text(row, *_THREAD),
        kind="state",
        start=moment(dig(row, "updated_at", "created_at", "ts", "checkpoint.ts")),
        input=messages,
        error=next(filter(None, map(error_in, [row, *as_list(row.get("tasks"))])), ""),
        model=model_among(messages),
        scores=scores_in(row),
        details=filled({"state": without(state, "messages"), "metadata": row.get("metadata")}),
    )
