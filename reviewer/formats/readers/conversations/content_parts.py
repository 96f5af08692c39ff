"""The parts of Gemini, Bedrock, OpenTelemetry, LangChain and Vercel's AI SDK, as the blocks that `Conversation` reads.

A part that is none of these passes unchanged.
"""

from typing import Any

from reviewer.basics.records import JsonObject
from reviewer.formats.readers.conversations.digging import as_list, dig, dig_text, without
from reviewer.formats.readers.files.rows import filled, has
from reviewer.model.transcript import text_of

_CALL_ID = ("call_id", "tool_call_id", "tool_use_id", "id")
_CALLS = ("tool_call", "tool-call", "function_call", "server_tool_call")
_RESULTS = ("tool_call_response", "tool-result", "server_tool_result", "server_tool_call_response")
_ATTACHED = ("inline_data", "file_data", "image", "document", "video", "audio")
_ONLY_MARKS = ("cache_point", "thought_signature", "thought")


def as_blocks(parts: list[Any]) -> list[Any]:
    """Vercel keeps a result in its call's part. Calls that stand side by side were made together, ahead of those."""
    blocks: list[Any] = []
    results: list[JsonObject] = []
    for part in parts:
        if invocation := invocation_in(part):
            blocks.append(call_block(invocation) | _if_waiting(invocation))
            results += _outcome(invocation)
        else:
            blocks += results + _blocks(part)
            results = []
    return blocks + results


def invocation_in(part: Any) -> JsonObject | None:
    """A tool's part in a message of Vercel's UI."""
    kind = dig_text(part, "type")
    if kind == "tool-invocation" and has(part.get("toolInvocation"), "toolName"):
        return dict(part["toolInvocation"])
    if kind.startswith(("tool-", "dynamic-tool")) and has(part, "state"):
        return {"toolName": kind.removeprefix("tool-"), **part}
    return None


def call_block(call: Any) -> JsonObject:
    arguments = dig(call, "arguments", "args", "input", "raw_input", "server_tool_call")
    return {"type": "tool_use", "id": dig(call, *_CALL_ID), "name": dig(call, "name", "tool_name"), "input": arguments}


def result_block(result: Any, content: Any) -> JsonObject:
    names = {"tool_use_id": dig(result, *_CALL_ID), "tool_name": dig(result, "name", "tool_name")}
    return {"type": "tool_result", "content": content, **filled(names | {"status": dig(result, "status")})}


def _if_waiting(invocation: JsonObject) -> JsonObject:
    return {"state": invocation["state"]} if dig_text(invocation, "state").startswith("approval") else {}


def _outcome(invocation: JsonObject) -> list[JsonObject]:
    state = invocation.get("state")
    if state == "output-error":
        return [result_block(invocation, f"Error: {dig_text(invocation, 'error_text')}")]
    if state == "output-denied" or dig(invocation, "approval.approved") is False:
        return [result_block(invocation, f"Not approved. {dig_text(invocation, 'approval.reason')}".strip())]
    if state in ("result", "output-available"):
        return [result_block(invocation, dig_text(invocation, "output", "result"))]
    return []


def _blocks(part: Any) -> list[Any]:
    if not isinstance(part, dict):
        return [part]
    return _typed(part) if has(part, "type") else _untyped(part)


def _typed(part: JsonObject) -> list[Any]:
    kind = part["type"]
    if kind == "step-start":
        return []
    if kind == "refusal" and (said := dig_text(part, "refusal", "text", "content")):
        return [{"type": "text", "text": said}]
    if kind in ("text", "reasoning", "thinking") and isinstance(part.get("content"), str) and "text" not in part:
        return [without(part, "content") | {"text": part["content"]}]
    if kind in _CALLS and dig(part, "name", "tool_name"):
        return [call_block(part)]
    if kind in _RESULTS:
        return [result_block(part, _returned(dig(part, "response", "result", "output", kind)))]
    return [_typed_attachment(part)]


def _typed_attachment(part: JsonObject) -> JsonObject:
    if part["type"] not in ("blob", "uri", "binary"):
        return part
    return _attachment(without(part, "type", "content") | filled({"data": part.get("content")}))


def _returned(output: Any) -> Any:
    """Vercel's messages for a model wrap what a tool returned in {type, value}."""
    return output["value"] if isinstance(output, dict) and output.keys() == {"type", "value"} else output


def _untyped(part: JsonObject) -> list[Any]:
    """Gemini and Bedrock name a part's kind by its key. Their SDKs write every other key too, as null."""
    if isinstance(part.get("text"), str):
        return [without(part, *_ONLY_MARKS) | {"type": "thinking" if part.get("thought") else "text"}]
    if dig(part, "function_call.name", "tool_use.name"):
        return [call_block(dig(part, "function_call", "tool_use"))]
    if has(part, "toolCallId", "toolName"):
        return [call_block(part)]
    if result := dig(part, "function_response"):
        return [result_block(result, dig_text(result, "response"))]
    if result := dig(part, "tool_result"):
        return [result_block(result, list(map(_result_part, as_list(dig(result, "content")))))]
    if thought := dig(part, "reasoning_content"):
        return [{"type": "thinking", "text": dig(thought, "reasoning_text.text", "text") or "[redacted]"}]
    return _without_words(part)


def _without_words(part: JsonObject) -> list[Any]:
    for key in _ATTACHED:
        if isinstance(attached := dig(part, key), dict):
            data = filled({"data": dig(attached, "source.bytes")})
            return [_attachment({"modality": key} | (without(attached, "source") | data if data else attached))]
    return [part] if filled(without(part, *_ONLY_MARKS)) else []


def _attachment(fields: JsonObject) -> JsonObject:
    kind = dig_text(fields, "mime_type", "media_type", "modality").partition("/")[0]
    return fields | {"type": kind if kind in ("image", "audio", "video") else "document"}


def _result_part(part: Any) -> Any:
    if dig(part, "image", "document", "video"):
        return _without_words(part)[0]
    said = dig(part, "text", "json")
    return {"type": "text", "text": text_of(part if said is None else said, parts=False)}
