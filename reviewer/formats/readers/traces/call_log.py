"""A model call in a row: a request with its response, as a proxy, a gateway or a training run logs it."""

from collections.abc import Iterator
from typing import Any

from reviewer.basics.errors import Problem
from reviewer.basics.records import JsonObject
from reviewer.formats.readers.conversations import model_call
from reviewer.formats.readers.conversations.chat_shape import is_any_message, shape_of
from reviewer.formats.readers.conversations.digging import as_list, dig, dig_count, dig_text, objects, unpacked, without
from reviewer.formats.readers.conversations.named_scores import scores_in
from reviewer.formats.readers.conversations.responses_items import is_item
from reviewer.formats.readers.files.rows import Place, attempt, filled, has
from reviewer.formats.readers.traces.span import Span, moment

_REQUEST = (
    "request",
    "request_body",
    "responses_create_params",
    "model_input",
    "input.input_body_json",
    "body",
    "params",
)
_RESPONSE = ("response", "response_body", "model_output", "output.output_body_json", "result.message")


def recognises(row: Any) -> bool:
    request = _body(row, _REQUEST)
    if request is not None:
        return dig(request, *model_call.ASKED) is not None
    if any(map(is_any_message, as_list(dig(row, "contents")))):
        return True
    return dig(row, "input") is not None and _is_of_the_responses_api(row)


def _is_of_the_responses_api(row: JsonObject) -> bool:
    """Any other `input` with its `output` is a row of a sheet."""
    items = objects(row.get("input")) + objects(dig(row, "output", "response.output"))
    is_typed = any(is_item(item) or item.get("type") == "message" for item in items)
    is_lone_request = (
        has(row, "model") and row.keys().isdisjoint(("output", "response")) and any(map(is_any_message, items))
    )
    return is_typed or is_lone_request or "response" in (dig(row, "object"), dig(row, "response.object"))


def read(place: Place, row: JsonObject) -> Iterator[Span | Problem]:
    yield attempt(place, logged_call, row)


def logged_call(place: Place, row: JsonObject) -> Span:
    request, response = _body(row, _REQUEST) or row, _response(row)
    usage = model_call.usage_in(response)
    bodies = {"request": model_call.settings_in(request), "response": model_call.settings_in(response)}
    rest = model_call.settings_in(without(row, *_REQUEST, *_RESPONSE, "result"))
    return Span(
        place=place,
        source=_format(request),
        session=dig_text(row, "session_id", "conversation_id", "thread_id", "trace_id"),
        kind="helper" if any("embedding" in item for item in objects(dig(response, "data"))) else "model",
        start=moment(dig(row, "start_time", "timestamp")),
        input=request,
        output=response or [],
        error=_error(row, response),
        model=model_call.model_in(response, request, row),
        tools=model_call.tools_in(request, response),
        input_tokens=usage.input_tokens,
        output_tokens=usage.output_tokens,
        scores=scores_in(row),
        details=rest if request is row else filled(rest | bodies),
    )


def _body(row: Any, names: tuple[str, ...]) -> Any:
    """Out of its HTTP envelope, if it has one."""
    message = unpacked(dig(row, *names))
    return unpacked(dig(message, "body")) or message


def _response(row: JsonObject) -> Any:
    response = _body(row, _RESPONSE)
    if response is None and dig(row, *model_call.ANSWERED, "output.message"):
        return row
    if response is None and isinstance(row.get("output"), list):
        return without(row, *model_call.ASKED)
    if response is None and dig(row, "input.input_body_json") is None:
        return row.get("output")
    return None if _status(row) >= 400 and not model_call.error_in(response) else response


def _status(row: JsonObject) -> int:
    return dig_count(row, "response.status_code", "response.status", "status_code", "status") or 0


def _error(row: JsonObject, response: Any) -> str:
    if error := model_call.error_in(response) or model_call.error_in(row) or model_call.error_in(row.get("result")):
        return error
    if _status(row) >= 400:
        return f"HTTP {_status(row)} {dig_text(row, 'response.body', 'response')}".strip()
    return "" if response else dig_text(row, "error_code", "result.type")


def _format(request: Any) -> str:
    if dig(request, "input") is not None:
        return "openai-responses"
    shape = shape_of(as_list(dig(request, *model_call.ASKED)))
    return "request log" if shape == "chat" else shape
