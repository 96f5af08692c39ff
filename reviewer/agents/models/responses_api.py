"""OpenAI's Responses protocol. Conversations are kept in the chat shape and translated here."""

from collections.abc import Iterator
from typing import Any

from reviewer.agents.answers.answer import Answer, Call, Request
from reviewer.agents.answers.json_text import storable
from reviewer.agents.failures import ServerError
from reviewer.agents.models.chat_api import TOP_LOGPROBS
from reviewer.agents.models.dialect import Dialect
from reviewer.agents.models.sent_back import items_of_type, response_items
from reviewer.basics.records import JsonObject
from reviewer.model.suite import Message
from reviewer.model.transcript import text_of

PATH = "responses"

_FINISHES = {"completed": "stop", "max_output_tokens": "length", "content_filter": "content_filter"}
_PART_ENDS = (
    "response.output_text.done",
    "response.reasoning_text.done",
    "response.reasoning_summary_text.done",
)


def body(model: str, parameters: JsonObject, request: Request, dialect: Dialect) -> JsonObject:
    fields: JsonObject = {"model": model, "input": _input(request, dialect), "stream": True, "store": False}
    if request.tools:
        # Here a tool is strict unless it says otherwise, which would make each of its arguments required.
        fields["tools"] = [{"type": "function", "strict": False, **tool["function"]} for tool in request.tools]
    if request.shape and dialect.format != "prompt":
        schema = request.shape if dialect.format == "json_schema" else {}
        fields["text"] = {"format": {"type": dialect.format, **schema}}
    if request.logprobs and "logprobs" not in dialect.without:
        fields |= {"include": ["message.output_text.logprobs"], "top_logprobs": TOP_LOGPROBS}
    for key, value in parameters.items():
        if key not in dialect.without:
            _set_parameter(fields, key, value)
    return dialect.accepted(fields)


def _set_parameter(fields: JsonObject, key: str, value: Any) -> None:
    """Parameters come under their Chat names. An object joins the one that is there."""
    if key == "reasoning_effort":
        key, value = "reasoning", {"effort": value}
    if isinstance(value, dict) and isinstance(fields.get(key), dict):
        value = fields[key] | value
    fields["max_output_tokens" if key == "max_tokens" else key] = value


def _input(request: Request, dialect: Dialect) -> list[JsonObject]:
    items = []
    for place, message in enumerate(request.messages):
        answer = request.earlier.get(place) if message.get("role") == "assistant" else None
        items += response_items(list(_items(message)), answer, dialect)
    return items


def _items(message: Message) -> Iterator[JsonObject]:
    role, content = message.get("role"), message.get("content")
    if role == "tool":
        yield {"type": "function_call_output", "call_id": message.get("tool_call_id"), "output": text_of(content)}
    elif role == "user" and isinstance(content, list):
        yield {"role": role, "content": [_part(part) for part in content]}
    elif content or not message.get("tool_calls"):
        yield {"role": role, "content": text_of(content)}
    for call in message.get("tool_calls") or ():
        yield {"type": "function_call", "call_id": call.get("id"), **call.get("function", {})}


def _part(part: Any) -> JsonObject:
    if isinstance(part, dict) and isinstance(image := part.get("image_url"), dict):
        return {"type": "input_image", "image_url": image.get("url"), "detail": image.get("detail", "auto")}
    return {"type": "input_text", "text": text_of([part])}


def _to_send_back(item: JsonObject) -> JsonObject:
    """Log-probabilities are many times the size of their text, and of no use to the model."""
    copy = dict(item)
    if item.get("type") == "message" and isinstance(item.get("content"), list):
        copy["content"] = [{key: part[key] for key in part if key != "logprobs"} for part in item["content"]]
    return dict(storable(copy))


class ResponsesReader:
    """Takes events, or a whole response, into an answer."""

    def __init__(self, answer: Answer) -> None:
        self._answer = answer
        self._calls: dict[object, Call] = {}
        self._separator = ""  # goes before the next piece of text: a line break once a part has ended

    def read(self, event: JsonObject) -> None:
        answer, delta = self._answer, str(event.get("delta") or "")
        match event.get("type"):
            case "response.output_text.delta":
                self._add_text(answer.arriving.content, delta)
                answer.tokens += event.get("logprobs") or ()
            case "response.refusal.delta":
                answer.add(answer.refusal, delta)
            case "response.reasoning_text.delta" | "response.reasoning_summary_text.delta":
                self._add_text(answer.arriving.reasoning, delta)
            case "response.output_item.added" | "response.function_call_arguments.delta" | "response.output_item.done":
                self._read_item_event(event, delta)
            case "response.completed" | "response.incomplete" | "response.failed":
                self._finish({"status": event["type"].removeprefix("response."), **(event.get("response") or {})})
            case _:
                self._read_other(event)

    def _add_text(self, pieces: list[str], text: str) -> None:
        if text:
            self._answer.add(pieces, self._separator + text if pieces else text)
            self._separator = ""

    def _read_item_event(self, event: JsonObject, delta: str) -> None:
        kind, index = event["type"], event.get("output_index")
        if kind == "response.output_item.done":
            self._end_item(event["item"], self._calls.get(index))
        elif kind == "response.output_item.added" and event["item"].get("type") == "function_call":
            self._calls[index] = self._add_call(event["item"])
        elif kind == "response.function_call_arguments.delta" and index in self._calls:
            self._answer.add(self._calls[index].arguments, delta)
        else:
            self._read_other(event)

    def _read_other(self, event: JsonObject) -> None:
        """An error, the end of a part, a response that was not streamed, or an event of no use here."""
        if event.get("type") == "error" or event.get("error"):
            raise ServerError(event)
        if event.get("type") in _PART_ENDS:
            self._separator = "\n"
        elif event.get("type") is None and "output" in event:
            self._finish(event)

    def _add_call(self, item: JsonObject) -> Call:
        return self._answer.add_call(str(item.get("call_id") or ""), str(item.get("name") or ""))

    def _end_item(self, item: JsonObject, call: Call | None) -> None:
        self._answer.output.append(_to_send_back(item))
        if call:
            call.arguments[:] = [text_of(item.get("arguments"), parts=False) or "".join(call.arguments)]

    def _finish(self, response: JsonObject) -> None:
        answer, status = self._answer, response.get("status", "completed")
        if response.get("error") or status == "failed":
            raise ServerError(response.get("error") or "the response failed")
        usage = response.get("usage") or {}
        answer.count(usage.get("input_tokens"), usage.get("output_tokens"))
        output = response.get("output") or []
        # The last event repeats the whole answer, which fills in whatever was not streamed.
        self._read_messages(items_of_type(output, "message"))
        self._read_calls(items_of_type(output, "function_call"))
        if len(output) > len(answer.output):  # not every item was streamed
            answer.output = [_to_send_back(item) for item in output]
        reason = (response.get("incomplete_details") or {}).get("reason") or status
        answer.finish = _FINISHES.get(reason, "incomplete")

    def _read_messages(self, messages: list[JsonObject]) -> None:
        """Where some are marked as the final answer, the others are the model's commentary."""
        final = [message for message in messages if message.get("phase") == "final_answer"]
        if final:
            self._read_commentary([message for message in messages if message not in final])
        self._read_parts([part for message in final or messages for part in message.get("content") or ()])

    def _read_commentary(self, messages: list[JsonObject]) -> None:
        for message in messages:
            self._separator = "\n"
            self._add_text(self._answer.arriving.reasoning, text_of(message.get("content")))

    def _read_parts(self, parts: list[JsonObject]) -> None:
        answer = self._answer
        for key, pieces in (("text", answer.arriving.content), ("refusal", answer.refusal)):
            if whole := "\n".join(part[key] for part in parts if part.get(key)):
                pieces[:] = [whole]
        answer.tokens = [token for part in parts for token in part.get("logprobs") or ()] or answer.tokens

    def _read_calls(self, calls: list[JsonObject]) -> None:
        if calls:
            self._answer.calls.clear()
            self._answer.arriving.calls.clear()
        for call in calls:
            self._add_call(call).arguments.append(text_of(call.get("arguments"), parts=False))
