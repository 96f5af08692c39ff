"""LangSmith's runs: as `list_runs` gives them, or as the SDK sends them, in a post and a patch each."""

from collections.abc import Iterator
from typing import Any

from reviewer.basics.records import JsonObject
from reviewer.formats.readers.conversations.digging import dig, dig_count, dig_text, only_objects, unpacked
from reviewer.formats.readers.conversations.model_call import model_in, tools_in, usage_in
from reviewer.formats.readers.conversations.named_scores import Score
from reviewer.formats.readers.files.rows import Place, filled
from reviewer.formats.readers.traces.span import Kind, Span, moment

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("llm", "chat_model"), "model"),
    **dict.fromkeys(("retriever", "embedding"), "helper"),
    "tool": "tool",
}


def recognises(row: Any) -> bool:
    is_patch = dig(row, "operation") == "patch" or dig(row, "dotted_order") is not None
    return dig(row, "id", "run_id") is not None and (is_patch or dig(row, "run_type") is not None)


def read(place: Place, row: JsonObject, trace: str = "") -> Iterator[Span]:
    span = _span(place, row, trace)
    yield span
    for child in only_objects(row.get("child_runs"), "child runs"):
        yield from read(place, {"parent_run_id": span.id} | filled(child), span.trace)


def _span(place: Place, run: JsonObject, trace: str) -> Span:
    extra, outputs = unpacked(run.get("extra")), unpacked(run.get("outputs"))
    metadata, settings = dig(extra, "metadata") or run.get("metadata"), dig(extra, "invocation_params")
    kind, usage = _KINDS.get(dig_text(run, "run_type").lower(), ""), usage_in(outputs)
    return Span(
        place=place,
        source="langsmith",
        trace=_trace_of(run, trace),
        id=dig_text(run, "id", "run_id"),
        parent=dig_text(run, "parent_run_id"),
        session=dig_text(metadata, "thread_id", "session_id", "conversation_id"),  # a run's session_id is its project
        kind=kind,
        name=dig_text(run, "name"),
        start=moment(run.get("start_time")),
        end=moment(run.get("end_time")),
        input=_only(unpacked(run.get("inputs")), "input") if kind == "tool" else run.get("inputs"),
        output=_only(outputs, "output"),
        error=dig_text(run, "error"),
        call_id=dig_text(extra, "tool_call_id") or dig_text(outputs, "output.tool_call_id"),
        model=dig_text(metadata, "ls_model_name") or model_in(settings, run.get("inputs")),
        tools=tools_in(settings, run.get("inputs")),
        input_tokens=dig_count(run, "prompt_tokens") or usage.input_tokens,
        output_tokens=dig_count(run, "completion_tokens") or usage.output_tokens,
        scores=_feedback(unpacked(run.get("feedback_stats"))),
        details={} if run.get("parent_run_id") else filled({"tags": run.get("tags"), "metadata": metadata}),
    )


def _trace_of(run: JsonObject, of_parent: str) -> str:
    root = dig_text(run, "dotted_order").partition(".")[0].partition("Z")[2]
    return dig_text(run, "trace_id") or root or of_parent or dig_text(run, "parent_run_id", "id", "run_id")


def _only(fields: Any, key: str) -> Any:
    """LangSmith wraps a value that is no object in one."""
    return fields[key] if isinstance(fields, dict) and fields.keys() == {key} else fields


def _feedback(stats: Any) -> list[Score]:
    return [Score(name, dig(stats[name], "avg", "values")) for name in stats] if isinstance(stats, dict) else []
