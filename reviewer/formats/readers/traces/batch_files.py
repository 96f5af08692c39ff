"""The input and output files of a batch, as OpenAI, Anthropic and Gemini write them. An id joins their lines."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from reviewer.basics.errors import Problem
from reviewer.basics.records import JsonObject, digest
from reviewer.formats.readers.conversations.digging import dig, dig_text
from reviewer.formats.readers.files.rows import Place, shown
from reviewer.formats.readers.traces.call_log import logged_call
from reviewer.formats.readers.traces.span import Span

HALVES = ("request", "response")
_ALONE = {
    "request": "This is the input file of a batch, and holds no answers. Import it together with the output file.",
    "response": "This is the output file of a batch, and holds no prompts. Import it together with the input file.",
}
_REQUEST = ("body", "params", "request")
_RESPONSE = ("response", "result", "error")


def recognises(row: Any) -> bool:
    request, response = dig(row, *_REQUEST), dig(row, *_RESPONSE)
    is_half = (request is None or response is None) and isinstance(request or response, dict)
    return is_half and dig(row, "custom_id", "key") is not None


def read(place: Place, row: JsonObject) -> Iterator[Span]:
    yield Span(
        place=place,
        source="batch",
        trace=dig_text(row, "custom_id", "key"),
        id=digest(row),
        kind="response" if dig(row, *_REQUEST) is None else "request",
        input=row,
    )


def missing_half(first_of_kind: dict[str, Span]) -> Problem | None:
    """One message for a file that came without its partner, not one for each line."""
    halves = [first_of_kind[kind] for kind in HALVES if kind in first_of_kind]
    if len(halves) != 1:
        return None
    return Place(halves[0].place.file).problem(_ALONE[halves[0].kind])


def paired(halves: list[Span]) -> Iterator[Span | Problem]:
    """The model calls of the lines that share an id."""
    requests, responses = ([half for half in halves if half.kind == kind] for kind in HALVES)
    name = shown(halves[0].trace)
    if not requests:
        yield responses[0].place.problem(f"No request has the id {name}. Import this batch's input file too.")
    elif len(requests) > 1:
        advice = f"Another request in {requests[0].place.file} has the id {name} too. Import one batch at a time."
        yield requests[1].place.problem(advice)
    elif not responses:
        yield replace(_call(requests[0], {}), error="The batch's output has no line for this request.")
    else:
        yield from (_call(requests[0], response.input) for response in responses)


def _call(request: Span, response: JsonObject) -> Span:
    """It stands at the request, so that one batch is one agent even if its errors are in a file of their own."""
    source = "openai-batch" if "body" in request.input else "batch"
    return replace(logged_call(request.place, request.input | response), source=source, trace=request.trace)
