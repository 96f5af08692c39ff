"""Puts a message of any known shape into the one that `Conversation` reads. All others pass unchanged."""

from typing import Any

from reviewer.basics.records import JsonObject
from reviewer.formats.readers.conversations import langchain_messages, responses_items, vercel
from reviewer.formats.readers.conversations.content_parts import as_blocks, invocation_in
from reviewer.formats.readers.conversations.digging import as_list, dig, dig_text, objects, without
from reviewer.formats.readers.files.json_rows import is_message
from reviewer.formats.readers.files.rows import filled, has


def is_any_message(value: Any) -> bool:
    return (
        is_message(value)
        or isinstance(dig(value, "parts", "content.parts"), list)
        or langchain_messages.is_message(value)
        or responses_items.is_item(value)
    )


def shape_of(messages: list[Any]) -> str:
    """The name of the format that these messages are in."""
    parts, blocks = _listed(messages, "parts"), _listed(messages, "content")
    signs = {
        "langchain": any(map(langchain_messages.is_message, messages)),
        "openai-responses": any(map(responses_items.is_item, messages)),
        "vercel-ai": any(has(part, "type") and "content" not in part for part in parts)
        or bool(_listed(messages, "toolInvocations")),
        "gemini": any(not has(part, "type") for part in parts),
        "bedrock-converse": any(not has(block, "type") for block in blocks),
    }
    return next((name for name, is_seen in signs.items() if is_seen), "chat")


def as_chat(messages: list[Any]) -> list[Any]:
    chat: list[Any] = []
    in_step = False  # the Responses API has an item for each thought, text and call of one step
    for given in messages:
        message, is_item = _message(given), responses_items.is_item(given)
        if chat and (is_item or in_step) and _is_open_step(chat[-1]) and dig(message, "role") == "assistant":
            chat[-1] = chat[-1] | message | {"content": _content_blocks(chat[-1]) + _content_blocks(message)}
        else:
            chat.append(message)
        in_step = is_item and given["type"] == "reasoning"
    return vercel.unfolded(chat)


def _listed(messages: list[Any], key: str) -> list[JsonObject]:
    lists = (dig(message, key) for message in messages)
    return [part for parts in lists if isinstance(parts, list) for part in objects(parts)]


def _is_open_step(message: Any) -> bool:
    return dig(message, "role") == "assistant" and "content" in message and not message.get("tool_calls")


def _content_blocks(message: JsonObject) -> list[Any]:
    content = message.get("content") or []
    return content if isinstance(content, list) else [content]


def _message(given: Any) -> Any:
    if langchain_messages.is_pair(given):
        given = {"role": given[0], "content": given[1]}
    elif langchain_messages.is_message(given):
        given = langchain_messages.as_message(given)
    elif responses_items.is_item(given):
        return responses_items.as_message(given)
    elif isinstance(dig(given, "content.parts"), list) and isinstance(given.get("content"), dict):
        given = without(given, "content") | given["content"]
    return _with_blocks(_parts_as_content(given)) if isinstance(given, dict) else given


def _parts_as_content(message: JsonObject) -> JsonObject:
    """Beside `content`, parts are only a second copy of it, unless they hold calls."""
    parts = message.get("parts")
    if not isinstance(parts, list):
        return message
    has_calls = any(map(invocation_in, parts))
    if message.get("content") and not has_calls:
        return message
    rest = without(message, "parts", "toolInvocations") if has_calls else without(message, "parts")
    role = {} if filled(rest) else {"role": "user"}  # Gemini lets a request leave it out
    return rest | role | {"content": as_blocks(parts)}


def _with_blocks(message: JsonObject) -> JsonObject:
    if message.get("refusal") and message.get("content"):  # beside other words, a refusal would not be shown
        message = without(message, "refusal") | {"content": [*_content_blocks(message), message["refusal"]]}
    if not isinstance(message.get("content"), list):
        return message
    blocks = as_blocks(message["content"])
    if dig_text(message, "role") in ("tool", "function"):
        has_results = any(dig(block, "type") == "tool_result" for block in blocks)
        return message | {"role": "user", "content": blocks} if has_results else message
    return _with_each_call_once(message | {"content": blocks})


def _with_each_call_once(message: JsonObject) -> JsonObject:
    """LangChain has a call in `tool_calls`, and once more among the provider's blocks."""
    ids = {dig_text(call, "id") for call in as_list(message.get("tool_calls"))} - {""}
    kept = [part for part in message["content"] if dig(part, "type") != "tool_use" or dig_text(part, "id") not in ids]
    return message | {"content": kept}
