"""What was sent to a model and what came back, in the bodies of any provider or framework."""

from typing import Any

from reviewer.basics.records import JsonObject
from reviewer.formats.readers.conversations import langchain_messages
from reviewer.formats.readers.conversations.chat_shape import is_any_message
from reviewer.formats.readers.conversations.digging import as_list, dig, dig_count, dig_text, objects, unpacked, without
from reviewer.formats.readers.conversations.streams import assembled
from reviewer.formats.readers.files.rows import filled
from reviewer.model.run import Usage
from reviewer.model.transcript import text_of

SEVERAL_CHOICES = "Responses with several choices, of which only the first is shown"

ASKED = ("messages", "contents", "input", "prompt", "prompts", "new_message")
ANSWERED = ("choices", "candidates", "generations")
_SYSTEM = ("system", "instructions", "system_instruction", "config.system_instruction")
_AROUND_AN_ANSWER = {"output", "text", "content", "answer", "response", "result", "reply", "completion", "message"}
_USAGE = ("usage", "usage_metadata", "llm_output.token_usage", "final_metrics")
_BODIES = (*ASKED, *ANSWERED, *_SYSTEM, "output", "content", "tools", "tool_config")


def asked_in(request: Any, response: Any = None) -> list[Any]:
    """The system prompt and the messages. A response of the Responses API repeats its instructions."""
    request = unpacked(request)
    messages = _messages(request, "user")
    system = None if is_any_message(request) else dig(request, *_SYSTEM)
    if not system and not any(dig(message, "role") == "system" for message in messages):
        system = dig(unpacked(response), "instructions") if dig(unpacked(response), "object") == "response" else None
    return [{"role": "system", "content": dig(system, "parts") or system}, *messages] if system else messages


def answered_in(response: Any) -> list[Any]:
    """Of several choices, the first."""
    response = assembled(unpacked(response))
    if choices := choices_in(response):
        return _chosen(choices[0])
    if is_any_message(dig(response, "output.message", "message")):
        return [dig(response, "output.message", "message")]
    if dig(response, "object") == "response" or any(map(is_any_message, as_list(dig(response, "output")))):
        return as_list(response.get("output"))
    if dig(response, "tool_calls", "function_call") and not is_any_message(response):
        return [{"role": "assistant", "tool_calls": dig(response, "tool_calls"), **without(response, "tool_calls")}]
    return [] if error_in(response) and not dig(response, "messages", "content") else _messages(response, "assistant")


def choices_in(response: Any) -> list[Any]:
    choices = as_list(dig(unpacked(response), *ANSWERED))
    return objects(choices[0] if choices and isinstance(choices[0], list) else choices)


def has_several_choices(response: Any) -> bool:
    """LangChain has a list of them for each prompt."""
    response = assembled(unpacked(response))
    return len(choices_in(response)) > 1 or len(as_list(dig(response, *ANSWERED))) > 1


def error_in(response: Any) -> str:
    response = unpacked(response)
    if blocked := dig_text(response, "prompt_feedback.block_reason"):
        return f"The prompt was blocked: {blocked}"
    error = dig(response, "error", "error_message", "error_str")
    return dig_text(error, "message", "error.message") or text_of(error or None, parts=False)


def model_in(*bodies: Any) -> str:
    names = (dig(unpacked(body), "model", "model_id", "model_version", "model_name") for body in bodies)
    return next((name for name in names if isinstance(name, str)), "")


def model_among(messages: list[Any]) -> str:
    """LangChain notes it with each answer."""
    holders = ("response_metadata", "kwargs.response_metadata", "data.response_metadata")
    return model_in(*(dig(message, *holders) for message in messages))


def tools_in(*bodies: Any) -> list[Any]:
    """Out of the wrappers of Gemini and Bedrock."""
    found = (dig(unpacked(body), "tools", "functions", "tool_config.tools", "config.tools") for body in bodies)
    tools = []
    for tool in as_list(next(filter(None, found), None)):
        if isinstance(spec := dig(tool, "tool_spec"), dict):
            tools.append(without(spec, "input_schema") | {"parameters": dig(spec, "input_schema.json")})
        else:
            tools += as_list(dig(tool, "function_declarations") or tool)
    return tools


def usage_in(response: Any) -> Usage:
    usage = dig(unpacked(response), *_USAGE)
    return Usage(
        input_tokens=dig_count(usage, "input_tokens", "prompt_tokens", "prompt_token_count", "total_prompt_tokens"),
        output_tokens=dig_count(
            usage, "output_tokens", "completion_tokens", "candidates_token_count", "total_completion_tokens"
        ),
    )


def settings_in(body: Any) -> JsonObject:
    """All of a request or a response that a run does not hold elsewhere."""
    body = unpacked(body)
    return filled(without(body, *_BODIES)) if isinstance(body, dict) else {}


def _chosen(choice: JsonObject) -> list[Any]:
    answer = dig(choice, "message", "content", "text")
    if not isinstance(answer, dict):
        return _said("assistant", answer)
    return [answer if langchain_messages.is_message(answer) else answer | {"role": answer.get("role") or "assistant"}]


def _messages(value: Any, role: str) -> list[Any]:
    if is_any_message(value):
        return [value]
    if isinstance(value, list):
        if any(is_any_message(item) or langchain_messages.is_pair(item) for item in value):
            return value
        return _messages(value[0], role) if len(value) == 1 else _said(role, value)
    inner = _inside(value, role) if isinstance(value, dict) else None
    return _said(role, value) if inner is None else _messages(unpacked(inner), role)


def _inside(fields: JsonObject, role: str) -> Any:
    """What an object only wraps, as {"question": "Why?"} or a function's {"args": [], "kwargs": {...}} does."""
    if inner := dig(fields, *ASKED) if role == "user" else dig(fields, "messages"):
        return inner
    names = list(filled(fields))
    is_wrapper = len(names) == 1 and (role == "user" or names[0] in _AROUND_AN_ANSWER)
    return fields[names[0]] if is_wrapper and isinstance(fields[names[0]], str | list | dict) else None


def _said(role: str, value: Any) -> list[Any]:
    """As a part, an object that is not understood is shown as it came, and counted."""
    if value in (None, "", [], {}):
        return []
    return [{"role": role, "content": [value] if isinstance(value, dict) else value}]
