"""A response that was logged as the chunks of its stream."""

from typing import Any

from reviewer.basics.records import JsonObject
from reviewer.formats.readers.conversations.digging import dig, dig_count, dig_text, objects, unpacked


def assembled(response: Any) -> Any:
    """The whole response of a stream of OpenAI's. Anything else passes unchanged."""
    chunks = _chunks(response)
    for chunk in chunks:
        if chunk.get("type") in ("response.completed", "response.incomplete", "response.failed"):
            return chunk.get("response")
    deltas: dict[int, list[Any]] = {}  # of each choice
    for choice in (choice for chunk in chunks for choice in objects(chunk.get("choices")) if "delta" in choice):
        deltas.setdefault(dig_count(choice, "index") or 0, []).append(choice["delta"])
    return {"choices": [{"message": _message(deltas[index])} for index in sorted(deltas)]} if 0 in deltas else response


def _chunks(response: Any) -> list[JsonObject]:
    if isinstance(response, str) and response.startswith(("data:", "event:")):
        response = [unpacked(line.removeprefix("data:")) for line in response.split("\n")]
    return objects(response) if isinstance(response, list) else []


def _message(deltas: list[Any]) -> JsonObject:
    calls: dict[str, list[JsonObject]] = {}
    for delta in deltas:
        for piece in objects(dig(delta, "tool_calls")):
            calls.setdefault(dig_text(piece, "index"), []).append(piece)
    message: JsonObject = {key: _joined(deltas, key) for key in ("content", "refusal", "reasoning_content")}
    return message | {"tool_calls": list(map(_call, calls.values()))}


def _call(pieces: list[JsonObject]) -> JsonObject:
    name, arguments = dig(pieces[0], "function.name"), _joined(pieces, "function.arguments")
    return {"id": pieces[0].get("id"), "name": name, "arguments": arguments}


def _joined(pieces: list[Any], path: str) -> str:
    return "".join(dig_text(piece, path) for piece in pieces)
