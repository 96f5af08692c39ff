"""OpenTelemetry's spans and logs: as OTLP JSON, or one by one, as SDKs, Jaeger and Phoenix write them."""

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
)
from reviewer.formats.readers.files.rows import Place, has
from reviewer.formats.readers.traces import otel_attributes
from reviewer.formats.readers.traces.span import Span, moment

_RESOURCES = ("resource_spans", "batches", "resource_logs")
_SCOPES = ("scope_spans", "instrumentation_library_spans", "scope_logs")
_TRACE = ("trace_id", "context.trace_id", "traceID", "spanContext.traceId")
_SPAN = ("span_id", "context.span_id", "spanID", "spanContext.spanId")
_PARENT = ("parent_span_id", "parent_id", "parentSpanID", "parent_span_context.span_id", "parent.span_id")
_DROPPED = ("dropped_attributes_count", "dropped_events_count")
_SCALARS = ("string_value", "int_value", "double_value", "bool_value", "bytes_value")


def recognises(row: Any) -> bool:
    is_span = dig(row, *_SPAN) is not None or (dig(row, "id") is not None and dig(row, "attributes") is not None)
    is_call = dig(row, "request", "input", "prompt") is not None  # other logs may name the span of each row
    resources = dig(row, *_RESOURCES)
    is_otlp = resources == [] or any(dig(one, *_SCOPES) is not None for one in objects(resources) or [row])
    return is_otlp or (is_span and dig(row, *_TRACE) is not None and not (is_call and not has(row, "attributes")))


def read(place: Place, row: JsonObject) -> Iterator[Span]:
    records = [row] if dig(row, *_TRACE) is not None else []
    for resource in only_objects(dig(row, *_RESOURCES), "resources") or [row]:
        for scope in only_objects(dig(resource, *_SCOPES), "scopes"):
            records += only_objects(dig(scope, "spans", "log_records"), "spans")
    for record in records or [{}]:  # a row without spans is counted too
        yield _span(place, record)


def _span(place: Place, record: JsonObject) -> Span:
    parents = [dig_text(record, *_PARENT), *(dig_text(link, "spanID") for link in objects(record.get("references")))]
    attributes = _attributes(record)
    events = objects(dig(record, "events", "span_events", "logs"))
    span = Span(
        place=place,
        source="opentelemetry",
        trace=_id(dig_text(record, *_TRACE)),
        id=_id(dig_text(record, *_SPAN, "id")),
        parent=_id(next(filter(None, parents), "")),
        has_lost_parts=_has_lost_parts([record, *events], attributes),
    )
    if "body" in record:  # a log record, which tells more about the span that it names
        otel_attributes.add_event(span, _event(record))
        return span
    span.name = dig_text(record, "name", "operation_name")
    span.start = moment(dig(record, "start_time_unix_nano", "start_time", "timestamp"))
    span.end = moment(dig(record, "end_time_unix_nano", "end_time"))
    otel_attributes.describe(span, attributes, list(map(_event, events)))
    span.error = _error(record, attributes, events)
    return span


def _has_lost_parts(records: list[JsonObject], attributes: JsonObject) -> bool:
    """OTLP has the counts on a span and on each event. Jaeger has them among the tags."""
    counts = [dig_count(record, name) for record in records for name in _DROPPED]
    return any(counts) or any(dig_count(attributes, f"otel.{name}") for name in _DROPPED)


def _id(text: str) -> str:
    return text.removeprefix("0x")


def _event(event: JsonObject) -> otel_attributes.Logged:
    attributes = _attributes(event)
    name = dig_text(event, "event_name", "name") or dig_text(attributes, "event.name", "event")
    time = moment(dig(event, "time_unix_nano", "timestamp", "observed_time_unix_nano"))
    return otel_attributes.Logged(name, time, attributes, unpacked(_plain(event.get("body"))))


def _error(record: JsonObject, attributes: JsonObject, events: list[JsonObject]) -> str:
    code = dig_text(record, "status.code", "status.status_code", "status_code", "status")
    code = dig_text(attributes, "otel.status_code") or code
    if code != "2" and not code.upper().endswith("ERROR") and not dig(attributes, "error.type"):
        return ""
    reasons = [dig_text(record, "status.message", "status.description", "status_message")]
    reasons += [dig_text(_attributes(event), "exception.message") for event in events]
    reasons += [dig_text(attributes, "otel.status_description", "error.type")]
    return next(filter(None, reasons), "The span's status is an error.")


def _attributes(record: JsonObject) -> JsonObject:
    """From an object, from a list of keys and values, or from the columns of a table."""
    given = unpacked(dig(record, "attributes", "tags", "fields"))
    attributes = given if isinstance(given, dict) else _pairs(given)
    columns = {key.removeprefix("attributes."): record[key] for key in record if key.startswith("attributes.")}
    return {"openinference.span.kind": record.get("span_kind")} | attributes | columns


def _pairs(pairs: Any) -> JsonObject:
    return {dig_text(pair, "key"): _plain(pair.get("value")) for pair in objects(pairs)}


def _plain(value: Any) -> Any:
    """OTLP wraps each value in an object that names its type."""
    if dig(value, "array_value") is not None:
        return list(map(_plain, as_list(dig(value, "array_value.values"))))
    if dig(value, "kvlist_value") is not None:
        return _pairs(dig(value, "kvlist_value.values"))
    if (digits := dig_text(value, "int_value")).removeprefix("-").isdecimal() and len(digits) < 21:
        return int(digits)
    is_wrapped = isinstance(value, dict) and all(key.lower().endswith("value") for key in value)
    return dig(value, *_SCALARS) if is_wrapped else value
