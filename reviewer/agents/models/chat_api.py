"""The Chat Completions protocol, as servers really speak it."""

from typing import Any

from reviewer.agents.answers.answer import Answer, Call, Request
from reviewer.agents.answers.json_text import parse, storable
from reviewer.agents.failures import ServerError
from reviewer.agents.models.dialect import Dialect
from reviewer.agents.models.sent_back import chat_message
from reviewer.basics.records import JsonObject
from reviewer.model.suite import Message
from reviewer.model.transcript import text_of

PATH = "chat/completions"
TOP_LOGPROBS = 5  # the most that every server allows

_REASONING_KEYS = ("reasoning_content", "reasoning")


def body(model: str, parameters: JsonObject, request: Request, dialect: Dialect) -> JsonObject:
    fields: JsonObject = {"model": model, "messages": _messages(request, dialect)}
    if "stream" not in dialect.without:
        fields |= {"stream": True, "stream_options": {"include_usage": True}}
    if request.tools:
        fields["tools"] = request.tools
    if request.shape and dialect.format != "prompt":
        fields["response_format"] = _response_format(request.shape, dialect)
    if request.logprobs and "logprobs" not in dialect.without:
        fields |= {"logprobs": True, "top_logprobs": TOP_LOGPROBS}
    for key, value in parameters.items():
        fields[dialect.limit_key if key == "max_tokens" else key] = value
    if not fields.get("logprobs"):
        fields.pop("top_logprobs", None)
    return dialect.accepted(fields)


def _response_format(shape: JsonObject, dialect: Dialect) -> JsonObject:
    if dialect.format == "json_schema":
        return {"type": "json_schema", "json_schema": shape}
    return {"type": dialect.format}


def _messages(request: Request, dialect: Dialect) -> list[Message]:
    return [
        chat_message(message, request.earlier.get(place), dialect, with_tools=bool(request.tools))
        for place, message in enumerate(request.messages)
    ]


class ChatReader:
    """Takes chunks, or a whole completion, into an answer."""

    def __init__(self, answer: Answer) -> None:
        self._answer = answer
        self._by_index: dict[object, Call] = {}

    def read(self, event: JsonObject | str) -> None:
        if isinstance(event, str):  # a keep-alive
            return
        if event.get("error") or event.get("object") == "error":
            raise ServerError(event)
        if usage := event.get("usage"):
            self._answer.count(usage.get("prompt_tokens"), usage.get("completion_tokens"))
        for choice in event.get("choices") or ():
            if not choice.get("index"):  # only the first choice is read
                self._read_choice(choice)

    def read_message(self, message: Message) -> None:
        self._by_index.clear()
        self._read_delta(message, whole=True)

    def _read_choice(self, choice: JsonObject) -> None:
        if choice.get("error"):
            raise ServerError(choice)
        if delta := choice.get("delta"):
            self._read_delta(delta)
        elif "message" in choice:
            self._read_completion(choice)
        if logprobs := choice.get("logprobs"):
            self._answer.tokens += logprobs.get("content") or ()
        if finish := choice.get("finish_reason"):
            self._answer.end(str(finish))

    def _read_completion(self, choice: JsonObject) -> None:
        """A whole message is the answer, unless it only repeats what was streamed."""
        answer = self._answer
        if choice["message"] and not answer.size:
            self.read_message(choice["message"])
        if "delta" not in choice:
            answer.finish = answer.finish or "stop"

    def _read_delta(self, delta: JsonObject, whole: bool = False) -> None:
        answer = self._answer
        if content := delta.get("content"):
            if isinstance(content, str):
                answer.add(answer.arriving.content, content)
            else:
                self._read_parts(content, whole)
            if len(delta) == 1:  # nearly every chunk holds text alone
                return
        self._read_reasoning(delta)
        if refusal := delta.get("refusal"):
            answer.add(answer.refusal, str(refusal))
        for place, piece in enumerate(delta.get("tool_calls") or ()):
            self._read_call(piece, place if whole else piece.get("index"))

    def _read_parts(self, parts: Any, whole: bool) -> None:
        """The parts of a whole message each get a line, as in `text_of`. Those of a chunk may split a word."""
        answer = self._answer
        separator = "\n" if whole else ""
        texts, thoughts = _texts_and_thoughts(parts)
        if thoughts:
            answer.add(answer.arriving.reasoning, separator.join(thoughts))
        if texts:
            answer.add(answer.arriving.content, separator.join(texts))

    def _read_reasoning(self, delta: JsonObject) -> None:
        answer = self._answer
        for key in _REASONING_KEYS:
            thought = delta.get(key)
            if thought and isinstance(thought, str):
                answer.reasoning_key = key
                answer.add(answer.arriving.reasoning, thought)
                break
        for detail in delta.get("reasoning_details") or ():
            _add_detail(answer.reasoning_details, storable(detail))

    def _read_call(self, piece: JsonObject, index: object) -> None:
        function = piece.get("function") or {}
        call_id, name = str(piece.get("id") or ""), str(function.get("name") or "")
        arguments = text_of(function.get("arguments"), parts=False)
        call = self._call_for(index, call_id, name, arguments)
        call.id = call.id or call_id
        if arguments:
            self._answer.add(call.arguments, arguments)
        if piece.get("extra_content"):
            call.extra["extra_content"] = storable(piece["extra_content"])

    def _call_for(self, index: object, call_id: str, name: str, arguments: str) -> Call:
        """The call that a piece goes on with, or a new one."""
        answer = self._answer
        call = self._by_index.get(index)
        if call is None and index is None and answer.calls:
            call = answer.calls[-1]
        if call is None or _starts_another(call, call_id, name, arguments):
            new = self._by_index[index] = answer.add_call(call_id, name)
            new.echo = call is not None and call.name == name
            return new
        if name and not call.name:
            answer.name_call(call, name)
        return call


def _texts_and_thoughts(parts: Any) -> tuple[list[str], list[str]]:
    """Mistral sends reasoning as a part that holds parts of its own."""
    texts: list[str] = []
    thoughts: list[str] = []
    for part in parts:
        if isinstance(part.get("thinking"), list):
            thoughts += [str(inner["text"]) for inner in part["thinking"] if inner.get("text")]
        elif part.get("text"):
            texts.append(str(part["text"]))
    return texts, thoughts


def _add_detail(details: list[JsonObject], piece: JsonObject) -> None:
    """A block of reasoning streams as pieces of text, and has to go back as one."""
    key = {"reasoning.text": "text", "reasoning.summary": "summary"}.get(piece.get("type", ""))
    if key and details and all(details[-1].get(name) == piece.get(name) for name in ("type", "index")):
        text = (details[-1].get(key) or "") + (piece.get(key) or "")
        details[-1] |= {name: value for name, value in piece.items() if value} | {key: text}
    else:
        details.append(piece)


def _starts_another(call: Call, call_id: str, name: str, arguments: str) -> bool:
    """Some servers give every call the same index, and some give every piece a new id, so neither tells alone."""
    if not name or not call.name:
        return False
    if name != call.name:
        return True
    if not call.arguments or not call.arguments[-1].rstrip().endswith("}"):
        return False
    try:
        parse("".join(call.arguments))
    except ValueError:
        return False
    return bool(arguments.strip()) or call_id not in ("", call.id)
