"""Messages in the shapes of OpenAI, Anthropic, Inspect and tau2-bench, put into OpenAI's chat shape."""

from typing import Any

from reviewer.basics.records import JsonObject
from reviewer.formats.readers.conversations.digging import dig_text
from reviewer.formats.readers.files.rows import BadRow, filled, has, shown, with_known_keys
from reviewer.model.run import NOT_UNDERSTOOD
from reviewer.model.suite import Message
from reviewer.model.transcript import text_of

ROLES = {
    **{role: role for role in ("system", "developer", "user", "assistant", "tool")},
    **dict.fromkeys(("human", "customer"), "user"),
    **dict.fromkeys(("gpt", "chatgpt", "ai", "bot", "model", "agent", "bard", "bing"), "assistant"),
    **dict.fromkeys(("function", "observation", "ipython", "function_response"), "tool"),
}

_CALLS = ("tool_calls", "function_call", "toolInvocations")
_SAYS_SOMETHING = ("content", *_CALLS, "refusal", "reasoning", "reasoning_content", "audio")


class Conversation:
    """Builds a run's messages from another tool's. One that holds tool results as blocks becomes several.

    Each step pops the fields that it uses from the dict it is given. What is left at the end goes to `leftovers`.
    """

    def __init__(self) -> None:
        self.messages: list[Message] = []
        self.leftovers: dict[str, list[JsonObject]] = {}  # fields with no place, by the index of their message
        self.as_came: dict[int, list[str]] = {}  # each "message" or "part" that was not understood, likewise
        self._unanswered: dict[str, str] = {}  # the tool's name by the id of its call, oldest first
        self._calls = 0

    def extend(self, messages: list[Any]) -> "Conversation":
        """Without an answer that is understood, a message that is not may be the answer: the row is then bad."""
        faults = self.add_all(messages)
        answers = (index for index, message in enumerate(self.messages) if message["role"] == "assistant")
        if faults and all("message" in self.as_came.get(index, ()) for index in answers):
            raise BadRow(faults[0])
        return self

    def add_all(self, messages: list[Any]) -> list[str]:
        """A message that is not understood is kept as it came. Returns what was wrong with each of those."""
        faults = []
        for number, message in enumerate(messages, 1):
            start = len(self.messages)
            try:
                self.add(message)
            except BadRow as error:
                faults.append(f"Message {number} {error}")
                self.messages[start:] = [_as_it_came(message)]
                self.as_came[start] = ["message"]
        return faults

    def add(self, given: Any) -> None:
        if not isinstance(given, dict):
            raise BadRow(f'is {shown(given)}, but should be an object with "role" and "content".')
        fields = with_known_keys(given, ("role", "content"))
        role = _role(fields.pop("role", None), fields)
        if fields and not any(key in fields for key in _SAYS_SOMETHING):
            raise BadRow(f'has no "content". It has: {", ".join(list(fields)[:5])}.')
        self._begin(role)
        content = fields.pop("content", None)
        if role == "tool":
            self._fill_result(fields, fields.pop("tool_call_id", None) or fields.pop("id", None), content)
        else:
            self._add_content(role, content)
        if role == "assistant":
            self._add_calls_and_reasoning(fields)
        if isinstance(fields.get("name"), str) and fields["name"]:
            self.messages[-1]["name"] = fields.pop("name")
        self._keep_leftovers(fields)

    def _begin(self, role: str) -> None:
        self.messages.append({"role": role, "content": None if role == "assistant" else ""})

    def _add_content(self, role: str, content: Any) -> None:
        if not isinstance(content, list):
            self.messages[-1]["content"] = None if content is None and role == "assistant" else text_of(content)
            return
        parts: list[JsonObject] = []
        for given in content:
            block = _block(given)
            kind = str(block.get("type", "text"))
            if kind.endswith("tool_result"):
                self._begin_result(parts)
                self._fill_result(block, block.pop("tool_use_id", None), block.pop("content", None))
            else:
                if self.messages[-1]["role"] != role:
                    self._begin(role)
                self._add_block(kind, block, parts)
            if _is_untyped(given):
                self.as_came.setdefault(len(self.messages) - 1, []).append("part")
            block.pop("type", None)
            self._keep_leftovers(block)
        self._set_content(parts)

    def _add_block(self, kind: str, block: JsonObject, parts: list[JsonObject]) -> None:
        answering = self.messages[-1]["role"] == "assistant"
        if answering and kind in ("thinking", "reasoning", "redacted_thinking"):
            self._add_reasoning(_thought(kind, block))
        elif answering and kind.endswith("tool_use"):
            call = self._add_call(block, block.pop("id", None))
            if "result" in block:  # Inspect keeps the result of a provider's own tool with its call
                self._begin_result(parts)
                self._fill_result(block, call, block.pop("result"))
        else:
            parts.append(_part(kind, block))

    def _add_calls_and_reasoning(self, fields: JsonObject) -> None:
        calls = _pop_calls(fields)
        thought = fields.pop("reasoning", None) or fields.pop("reasoning_content", None)
        refusal = fields.pop("refusal", None)
        if (calls or thought or refusal) and self.messages[-1]["role"] != "assistant":
            self._begin("assistant")
        self._add_reasoning(thought)
        if refusal:
            self.messages[-1]["refusal"] = text_of(refusal)
        for given in calls:
            call = _unwrapped_call(given)
            self._add_call(call, call.pop("id", None))
            self._keep_leftovers(call)

    def _add_call(self, fields: JsonObject, given_id: Any) -> str:
        name = fields.pop("name", None) or fields.pop("function", None)
        if not isinstance(name, str):
            raise BadRow("has a tool call with no name.")
        arguments = next((fields.pop(key) for key in ("arguments", "input", "args") if has(fields, key)), "{}")
        self._calls += 1
        call_id = text_of(given_id) or f"call_{self._calls}"
        self._unanswered[call_id] = name
        function = {"name": name, "arguments": text_of(arguments, parts=False)}
        self.messages[-1].setdefault("tool_calls", []).append({"id": call_id, "type": "function", "function": function})
        return call_id

    def _begin_result(self, parts: list[JsonObject]) -> None:
        self._set_content(parts)
        last = self.messages[-1]
        is_in_use = last["role"] == "tool" or last["content"] or last.keys() - {"role", "content"}
        if is_in_use:
            self._begin("tool")
        else:
            last["role"] = "tool"

    def _fill_result(self, fields: JsonObject, given_id: Any, content: Any) -> None:
        call_id = text_of(given_id) or self._oldest_unanswered(fields.get("tool_name"))
        self._unanswered.pop(call_id, None)
        message = self.messages[-1]
        message |= filled({"tool_call_id": call_id})
        if isinstance(fields.get("function"), str):
            message["name"] = fields.pop("function")
        if content and isinstance(content, list) and all(map(_is_part, content)):
            self._set_content([_part(block["type"], dict(block)) for block in content])
        else:
            message["content"] = text_of(content, parts=False)
        error = fields.get("error")
        if isinstance(error, dict) and not message["content"]:
            message["content"] = f"Error: {text_of(error.get('message'))}"

    def _oldest_unanswered(self, tool: Any) -> str:
        of_this_tool = (call_id for call_id, name in self._unanswered.items() if name == tool)
        return next(of_this_tool, "") or next(iter(self._unanswered), "")

    def _add_reasoning(self, thought: Any) -> None:
        if thought:
            message = self.messages[-1]
            message["reasoning"] = "\n\n".join(filter(None, [message.get("reasoning"), text_of(thought)]))

    def _set_content(self, parts: list[JsonObject]) -> None:
        if parts:
            only_text = all(part["type"] == "text" for part in parts)
            self.messages[-1]["content"] = text_of(parts) if only_text else list(parts)
            parts.clear()

    def _keep_leftovers(self, fields: JsonObject) -> None:
        if fields and (kept := filled(fields)):
            self.leftovers.setdefault(str(len(self.messages) - 1), []).append(kept)


def _as_it_came(message: Any) -> Message:
    role = ROLES.get(dig_text(message, "role").strip().lower())
    speaker = {"role": role} if role else {"role": "system", "name": NOT_UNDERSTOOD}
    return speaker | {"content": text_of(message, parts=False)}


def _role(given: Any, fields: JsonObject) -> str:
    if given is None:
        seen = f" It has: {', '.join(list(fields)[:5])}." if fields else ""
        raise BadRow(f'has no "role".{seen} A chat message looks like {{"role": "user", "content": "Hi"}}.')
    role = ROLES.get(str(given).strip().lower())
    if role is None:
        raise BadRow(f"has the role {shown(given)}. Use system, developer, user, assistant or tool.")
    return role


def _thought(kind: str, block: JsonObject) -> Any:
    if kind == "redacted_thinking" or block.get("redacted"):
        return block.pop("summary", None) or "[redacted]"
    return block.pop(kind, None) or block.pop("text", None) or block.pop("summary", None)


def _pop_calls(fields: JsonObject) -> list[Any]:
    calls = fields.pop("tool_calls", None) or []
    if not isinstance(calls, list):
        raise BadRow(f'has {shown(calls)} as its "tool_calls", which should be a list.')
    legacy = fields.pop("function_call", None)
    return [*calls, legacy] if legacy else calls


def _unwrapped_call(given: Any) -> JsonObject:
    """A copy with the name and the arguments at its top level."""
    if not isinstance(given, dict):
        raise BadRow(f"has {shown(given)} as a tool call, which should be an object.")
    call = {key: value for key, value in given.items() if key != "type"}
    for wrapper in ("function", "custom"):
        if isinstance(call.get(wrapper), dict):
            call |= call.pop(wrapper)
    return call


def _block(part: Any) -> JsonObject:
    return dict(part) if isinstance(part, dict) and "type" in part else {"text": text_of(part, parts=False)}


def _is_untyped(part: Any) -> bool:
    return isinstance(part, list) or (isinstance(part, dict) and "type" not in part)


def _is_part(value: Any) -> bool:
    """A tool may also return a list of its own, whose items happen to have a type."""
    return isinstance(value, dict) and value.get("type") in ("text", "image", "image_url", "audio", "video", "document")


def _part(kind: str, block: JsonObject) -> JsonObject:
    """Takes what it uses out of the block."""
    if kind in ("text", "input_text", "output_text"):
        return {"type": "text", "text": text_of(block.pop("text", None))}
    if kind == "image" and (url := _image_url(block)):
        return {"type": "image_url", "image_url": {"url": url}}
    part = {**block, "type": kind}
    block.clear()
    return part


def _image_url(block: JsonObject) -> str | None:
    if isinstance(block.get("image"), str):
        return str(block.pop("image"))
    source = block.get("source")
    if not isinstance(source, dict) or not (source.get("url") or source.get("data")):
        return None
    del block["source"]
    return text_of(source.get("url")) or f"data:{source.get('media_type', '')};base64,{source['data']}"
