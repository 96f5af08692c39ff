"""What a span's attributes and events say, in the conventions of OpenTelemetry GenAI and OpenInference.

ADK, OpenLLMetry, Pydantic AI, Langfuse and Vercel's AI SDK add names of their own.
"""

from typing import Any, NamedTuple

from reviewer.basics.records import JsonObject
from reviewer.formats.readers.conversations.digging import as_list, dig, dig_count, dig_text, objects, unpacked
from reviewer.formats.readers.conversations.model_call import asked_in, has_several_choices, tools_in
from reviewer.formats.readers.conversations.named_scores import Score
from reviewer.formats.readers.files.rows import filled
from reviewer.formats.readers.traces.span import Event, Kind, Span

_KIND = (
    "openinference.span.kind",
    "gen_ai.operation.name",
    "traceloop.span.kind",
    "langfuse.observation.type",
    "llm.request.type",
    "ai.operationId",
)
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("llm", "chat", "completion", "text_completion", "generate_content", "generation"), "model"),
    **dict.fromkeys(("dogenerate", "dostream"), "model"),
    **dict.fromkeys(("tool", "execute_tool", "toolcall"), "tool"),
    **dict.fromkeys(("embedding", "embeddings", "doembed", "retriever", "retrieval", "reranker"), "helper"),
    **dict.fromkeys(("guardrail", "evaluator"), "helper"),
    **dict.fromkeys(("agent", "chain", "workflow", "task", "invoke_agent", "invoke_workflow"), ""),
    **dict.fromkeys(("generatetext", "streamtext", "generateobject", "streamobject"), ""),
}
_SESSION = (
    "gen_ai.conversation.id",
    "session.id",
    "langfuse.session.id",
    "gcp.vertex.agent.session_id",
    "traceloop.association.properties.session_id",
    "ai.telemetry.metadata.session_id",
)
_INPUT = ("gen_ai.prompt", "gcp.vertex.agent.llm_request", "ai.prompt.messages", "ai.prompt")
_OUTPUT = ("gen_ai.completion", "gcp.vertex.agent.llm_response")
_ANY_INPUT = ("input.value", "traceloop.entity.input", "langfuse.observation.input")
_ANY_OUTPUT = ("output.value", "traceloop.entity.output", "langfuse.observation.output")
_ARGUMENTS = ("gen_ai.tool.call.arguments", "gcp.vertex.agent.tool_call_args", "ai.toolCall.args", "tool_arguments")
_RESULT = ("gen_ai.tool.call.result", "gcp.vertex.agent.tool_response", "ai.toolCall.result", "tool_response")
_TOOL = ("gen_ai.tool.name", "tool.name", "ai.toolCall.name", "traceloop.entity.name")
_MODEL = ("gen_ai.response.model", "gen_ai.request.model", "llm.model_name", "ai.model.id")
_TOKENS_IN = ("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens", "llm.token_count.prompt")
_TOKENS_OUT = ("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens", "llm.token_count.completion")
_ROLE_EVENTS = {f"gen_ai.{role}.message": role for role in ("system", "user", "assistant", "tool")}


class Logged(NamedTuple):
    """An event of a span, or a log record."""

    name: str
    time: float
    attributes: JsonObject
    body: Any = None

    @property
    def fields(self) -> JsonObject:
        holders = (self.body, unpacked(dig(self.attributes, "gen_ai.event.content")), self.attributes)
        return next(holder for holder in holders if isinstance(holder, dict))


def describe(span: Span, attributes: JsonObject, events: list[Logged]) -> None:
    kind = _KINDS.get(dig_text(attributes, *_KIND).rpartition(".")[2].lower())
    span.session = dig_text(attributes, *_SESSION)
    if dig_text(attributes, "openinference.span.kind").lower() in _KINDS:
        span.source = "openinference"
    if kind == "tool" or (kind is None and dig(attributes, "gen_ai.tool.name", "tool.name")):
        _describe_tool(span, attributes, events)
    else:
        _describe_call(span, attributes, events)
        span.kind = "model" if kind is None and (span.input or span.events) else kind or ""
        _fall_back_on_any_values(span, attributes)


def add_event(span: Span, event: Logged) -> None:
    name, fields = event.name, event.fields
    if name == "gen_ai.evaluation.result":
        value = dig(event.attributes, "gen_ai.evaluation.score.value", "gen_ai.evaluation.score.label")
        why = dig_text(event.attributes, "gen_ai.evaluation.explanation")
        span.scores.append(Score(dig_text(event.attributes, "gen_ai.evaluation.name"), value, why))
    elif name in _ROLE_EVENTS:
        span.events.append(Event(event.time, False, _logged(_ROLE_EVENTS[name], fields)))
    elif name == "gen_ai.choice" and dig_count(fields, "index"):
        span.has_more_choices = True
    elif name == "gen_ai.choice":
        span.events.append(Event(event.time, True, _logged("assistant", fields.get("message", fields))))
    elif name.startswith("gen_ai."):
        _add_messages(span, event.attributes | fields)
        span.session = span.session or dig_text(event.attributes, *_SESSION)


def _describe_call(span: Span, attributes: JsonObject, events: list[Logged]) -> None:
    _add_messages(span, attributes)
    for event in events + [Logged(dig_text(one, "event.name"), 0, one) for one in objects(attributes.get("events"))]:
        add_event(span, event)
    span.model = dig_text(attributes, *_MODEL)
    span.tools = _offered(attributes) or tools_in(span.input)
    span.input_tokens, span.output_tokens = dig_count(attributes, *_TOKENS_IN), dig_count(attributes, *_TOKENS_OUT)


def _fall_back_on_any_values(span: Span, attributes: JsonObject) -> None:
    span.input = span.input or dig(attributes, *_ANY_INPUT)
    span.output = span.output or dig(attributes, *_ANY_OUTPUT)


def _describe_tool(span: Span, attributes: JsonObject, events: list[Logged]) -> None:
    span.name = dig_text(attributes, *_TOOL) or span.name.removeprefix("execute_tool ")
    logged = {event.name: event.fields for event in events}
    span.kind = "tool"
    span.call_id = dig_text(attributes, "gen_ai.tool.call.id", "tool_call.id", "tool.id", "ai.toolCall.id")
    span.input = dig(attributes, *_ARGUMENTS, *_ANY_INPUT) or dig(logged, "gen_ai.tool.message.content")
    span.output = dig(attributes | logged, *_RESULT, *_ANY_OUTPUT, "gen_ai.choice.message")


def _add_messages(span: Span, attributes: JsonObject) -> None:
    flattened = _numbered_messages(attributes, "user", "llm.input_messages", "gen_ai.prompt")
    asked = unpacked(dig(attributes, "gen_ai.input.messages") or flattened or dig(attributes, *_INPUT))
    if system := as_list(dig(attributes, "gen_ai.system_instructions")):
        asked = [{"role": "system", "parts": system}, *asked_in(asked)]
    span.input = asked or span.input
    flattened = _numbered_messages(attributes, "assistant", "llm.output_messages", "gen_ai.completion")
    answered = dig(attributes, "gen_ai.output.messages") or flattened or dig(attributes, *_OUTPUT)
    if (dig_count(attributes, "gen_ai.request.choice.count") or 0) > 1 or _are_choices(flattened, attributes):
        answered = _as_choices(answered)
    span.output = answered or _vercel_answer(attributes) or span.output


def _as_choices(answered: Any) -> Any:
    choices = [{"message": choice} for choice in objects(answered)]
    return {"choices": choices} if choices else answered


def _are_choices(numbered: list[JsonObject], attributes: JsonObject) -> bool:
    """Tracers also number the steps of one answer, such as a thought and then a call."""
    if len(numbered) < 2:
        return False
    asked_for = dig_count(unpacked(dig(attributes, "llm.invocation_parameters")), "n", "candidate_count") or 1
    each_ends = all(one["role"] == "assistant" and one.get("finish_reason") and one["content"] for one in numbered)
    return asked_for > 1 or each_ends or has_several_choices(dig(attributes, "output.value"))


def _numbered(attributes: JsonObject, prefix: str) -> list[JsonObject]:
    """The items of a list that was flattened to `prefix.0.role`, `prefix.1.role`. Phoenix gives the list itself."""
    items: dict[int, JsonObject] = {}
    for key, value in attributes.items():
        if key.startswith(prefix + "."):
            number, _, rest = key[len(prefix) + 1 :].partition(".")
            if number.isdecimal() and len(number) < 10:
                items.setdefault(int(number), {})[rest] = value
    whole = dig(attributes, prefix)
    return [items[number] for number in sorted(items)] or (objects(whole) if isinstance(whole, list) else [])


def _numbered_messages(attributes: JsonObject, role: str, openinference: str, gen_ai: str) -> list[JsonObject]:
    items = _numbered(attributes, openinference) or _numbered(attributes, gen_ai)
    return [_message(item.get("message") or _unprefixed(item, "message."), role) for item in items]


def _unprefixed(fields: JsonObject, prefix: str) -> JsonObject:
    return {key.removeprefix(prefix): value for key, value in fields.items()}


def _message(fields: Any, role: str) -> JsonObject:
    if not isinstance(fields, dict):
        return {"role": role, "content": fields}
    calls = [_call(_unprefixed(call, "tool_call.")) for call in _numbered(fields, "tool_calls")]
    if name := dig(fields, "function_call_name", "function_call.name"):
        calls = calls or [
            {"name": name, "arguments": dig(fields, "function_call_arguments_json", "function_call.arguments")}
        ]
    parts = [_part(part.get("message_content") or part) for part in _numbered(fields, "contents")]
    rest = {key: fields[key] for key in fields if not key.startswith(("tool_calls", "contents", "function_call"))}
    return {"role": role} | filled(rest) | {"content": parts or _content(fields.get("content")), "tool_calls": calls}


def _call(call: JsonObject) -> JsonObject:
    call = call["tool_call"] if isinstance(call.get("tool_call"), dict) else call
    name, arguments = dig(call, "function.name", "name"), dig(call, "function.arguments", "arguments")
    return {"id": call.get("id"), "name": name, "arguments": arguments}


def _part(given: Any) -> Any:
    part = _unprefixed(given, "message_content.") if isinstance(given, dict) else given
    url = dig(part, "image.image.url", "image.url")
    return {"type": "image", "image": url} if url else part


def _content(content: Any) -> Any:
    """Blocks come as JSON text. So may an answer or a tool's result, which must stay as it is."""
    blocks = unpacked(content)
    signs = ("text", "tool_use", "tool_result", "tool_use_id", "image_url", "source", "input", "thinking")
    is_block = (isinstance(block, dict) and (len(block) == 1 or "type" in block) for block in as_list(blocks))
    if isinstance(blocks, list) and all(is_block) and any(dig(block, *signs) for block in blocks):
        return blocks
    return content


def _logged(role: str, fields: Any) -> Any:
    """An event's name tells the role of its message."""
    if not isinstance(unpacked(fields), dict):
        return {"role": role, "content": _content(fields)}
    fields = unpacked(fields)
    message = {key: value for key, value in fields.items() if "." not in key}
    if dig(message, "content.parts"):
        return message
    calls = filled({"tool_calls": as_list(message.get("tool_calls"))})
    content = _content(message.get("content"))
    is_results = role == "tool" and isinstance(content, list) and any(dig(block, "tool_result") for block in content)
    return message | {"role": "user" if is_results else message.get("role") or role, "content": content} | calls


def _vercel_answer(attributes: JsonObject) -> list[JsonObject]:
    calls = [call | {"type": "tool-call"} for call in objects(dig(attributes, "ai.response.toolCalls"))]
    parts = [*filter(None, [dig_text(attributes, "ai.response.text", "ai.response.object")]), *calls]
    return [{"role": "assistant", "content": parts}] if parts else []


def _offered(attributes: JsonObject) -> list[Any]:
    schemas = [dig(tool, "tool.json_schema") for tool in _numbered(attributes, "llm.tools")]
    functions = _numbered(attributes, "llm.request.functions")
    named = as_list(dig(attributes, "gen_ai.tool.definitions", "ai.prompt.tools"))
    with_schemas = [function | {"parameters": unpacked(function.get("parameters"))} for function in functions]
    return [unpacked(tool) for tool in filter(None, schemas)] or with_schemas or list(map(unpacked, named))
