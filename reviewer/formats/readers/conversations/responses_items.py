"""The items of OpenAI's Responses API that are no messages: calls, their outputs, and reasoning."""

from typing import Any

from reviewer.basics.records import JsonObject
from reviewer.formats.readers.conversations.content_parts import call_block, result_block
from reviewer.formats.readers.conversations.digging import as_list, dig, dig_text, without
from reviewer.formats.readers.files.rows import filled, has
from reviewer.model.transcript import text_of

_OUTPUTS = ("_call_output", "_call_result")
_RETURNED = ("output", "outputs", "results", "result", "error")


def is_item(value: Any) -> bool:
    return dig_text(value, "type").endswith(("_call", "reasoning", *_OUTPUTS)) and not has(value, "role")


def as_message(item: JsonObject) -> JsonObject:
    if item["type"].endswith(_OUTPUTS):
        return {"role": "user", "content": [result_block(without(item, "status"), _output(item))]}
    if item["type"].endswith("reasoning"):
        thought = text_of(as_list(item.get("summary")) + as_list(item.get("content")))
        return {"role": "assistant", "content": [{"type": "thinking", "text": thought}]}
    blocks = [call_block(item if has(item, "name") else _as_named_call(item))]
    if (returned := dig(item, *_RETURNED)) is not None:
        blocks.append(result_block(without(item, "status"), _picture(returned) if _draws(item) else returned))
    return {"role": "assistant", "content": blocks}


def _output(item: JsonObject) -> Any:
    output: Any = item.get("output")
    if dig(output, "type") == "computer_screenshot":
        return [output | {"type": "image"}]
    if isinstance(output, list) and all(dig_text(part, "type").startswith("input_") for part in output):
        return [part | {"type": part["type"].removeprefix("input_").replace("file", "document")} for part in output]
    return output


def _as_named_call(item: JsonObject) -> JsonObject:
    """A tool of OpenAI's own, such as `web_search_call`, has its name in its type."""
    arguments = filled(without(item, "type", "id", "call_id", "status", *_RETURNED))
    return {"id": dig(item, "call_id", "id"), "name": item["type"].removesuffix("_call"), "arguments": arguments}


def _draws(item: JsonObject) -> bool:
    return bool(item["type"] == "image_generation_call" and item.get("result"))


def _picture(data: Any) -> list[JsonObject]:
    return [{"type": "image", "data": data}]
