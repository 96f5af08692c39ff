"""Langfuse's traces, observations and scores: from its UI, its API, a blob export, or as its SDK sends them."""

from collections.abc import Iterator
from typing import Any

from reviewer.basics.records import JsonObject
from reviewer.formats.readers.conversations.digging import (
    as_list,
    dig,
    dig_count,
    dig_text,
    objects,
    only_objects,
    unpacked,
    unquoted,
)
from reviewer.formats.readers.conversations.model_call import tools_in
from reviewer.formats.readers.conversations.named_scores import Score
from reviewer.formats.readers.files.rows import Place, filled, has
from reviewer.formats.readers.traces.span import Kind, Span, moment

_KINDS: dict[str, Kind] = {
    "GENERATION": "model",
    "TOOL": "tool",
    "SPAN": "",
    "AGENT": "",
    "CHAIN": "",
    **dict.fromkeys(("EVENT", "RETRIEVER", "EMBEDDING", "GUARDRAIL", "EVALUATOR"), "helper"),
}
_OF_A_TRACE = ("observations", "html_path", "bookmarked", "project_id", "session_id")


def recognises(row: Any) -> bool:
    row = _sent(row)
    return _is_observation(row) or _is_score(row) or _is_trace(row) or _is_trace(dig(row, "trace"))


def read(place: Place, row: JsonObject) -> Iterator[Span]:
    row = _sent(row)
    if _is_observation(row):
        yield _observation(place, row, dig_text(row, "trace_id"))
    elif _is_score(row):
        trace_id = dig_text(row, "trace_id")
        yield Span(place=place, source="langfuse", trace=trace_id, id=trace_id, scores=[_score(row)])
    else:
        trace = row if _is_trace(row) else filled(row) | filled(row["trace"])
        yield _trace(place, trace)
        held = as_list(row.get("observations") or trace.get("observations"))
        for observation in only_objects([one for one in held if not isinstance(one, str)], "observations"):  # or ids
            yield _observation(place, observation, dig_text(trace, "id"))


def _sent(row: Any) -> Any:
    """The record in an event of the ingestion API, such as {"type": "generation-update", "body": {...}}."""
    what, _, action = dig_text(row, "type").partition("-")
    if action not in ("create", "update") or not isinstance(row.get("body"), dict):
        return row
    return {"type": what.upper(), "timestamp": row.get("timestamp")} | row["body"]


def _is_observation(row: Any) -> bool:
    return dig_text(row, "type").upper() in _KINDS and has(row, "id") and dig(row, "trace_id") is not None


def _is_score(row: Any) -> bool:
    return has(row, "name", "value") and dig(row, "trace_id") is not None


def _is_trace(row: Any) -> bool:
    if not has(row, "id") or dig(row, "request", "messages", "traces") is not None:
        return False
    is_marked = has(row, "timestamp") and dig(row, *_OF_A_TRACE) is not None and "input" in row
    return is_marked or isinstance(row.get("observations"), list) or row.get("type") == "TRACE"


def _trace(place: Place, trace: JsonObject) -> Span:
    kept = {name: unpacked(dig(trace, name)) for name in ("name", "user_id", "tags", "release", "version", "metadata")}
    return Span(
        place=place,
        source="langfuse",
        trace=dig_text(trace, "id"),
        id=dig_text(trace, "id"),
        session=dig_text(trace, "session_id"),
        start=moment(trace.get("timestamp")),
        input=unquoted(trace.get("input")),
        output=unquoted(trace.get("output")),
        scores=list(map(_score, objects(trace.get("scores")))),
        details=filled(kept),
    )


def _observation(place: Place, row: JsonObject, trace: str) -> Span:
    has_failed = row.get("level") == "ERROR"
    return Span(
        place=place,
        source="langfuse",
        trace=trace,
        id=dig_text(row, "id") if row.get("id") != trace else f"{trace} as an observation",
        parent=dig_text(row, "parent_observation_id") or (trace if dig(row, "start_time") else ""),
        session=dig_text(row, "session_id"),
        kind=_KINDS.get(dig_text(row, "type").upper(), ""),
        name=dig_text(row, "name").removeprefix("execute_tool "),
        start=moment(dig(row, "start_time")),
        end=moment(dig(row, "end_time")),
        input=_without_tools(unquoted(row.get("input"))),
        output=unquoted(row.get("output")),
        error=(dig_text(row, "status_message") or "The observation has the level ERROR.") if has_failed else "",
        model=dig_text(row, "model", "provided_model_name"),
        tools=tools_in(row.get("input"), row.get("output")) or _tools_among(unpacked(row.get("input"))),
        input_tokens=dig_count(row, "usage_details.input", "usage.input", "prompt_tokens"),
        output_tokens=dig_count(row, "usage_details.output", "usage.output", "completion_tokens"),
        scores=list(map(_score, objects(row.get("scores")))),
    )


def _is_tool_on_offer(message: Any) -> bool:
    """Langfuse's handler for LangChain lists these among the messages."""
    return dig(message, "role") == "tool" and dig(message, "content.function.name", "content.input_schema") is not None


def _tools_among(messages: Any) -> list[Any]:
    return [message["content"] for message in objects(messages) if _is_tool_on_offer(message)]


def _without_tools(given: Any) -> Any:
    return [message for message in given if not _is_tool_on_offer(message)] if isinstance(given, list) else given


def _score(score: JsonObject) -> Score:
    """The number of a category only tells it from the others."""
    is_category = dig(score, "data_type") == "CATEGORICAL"
    value = dig(score, "string_value", "value") if is_category else dig(score, "value", "string_value")
    return Score(dig_text(score, "name"), value, dig_text(score, "comment"))
