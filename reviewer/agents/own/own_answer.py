"""What the user's own agent may give back, from a Python function or an HTTP service alike."""

import json
from typing import Any

from reviewer.agents.answers.answer import Answer
from reviewer.agents.answers.json_text import storable
from reviewer.agents.failures import NoAnswer
from reviewer.agents.models.chat_api import ChatReader
from reviewer.basics.records import JsonObject
from reviewer.basics.text import as_json
from reviewer.model.suite import PROMPT_ROLES


class OwnReader:
    """Takes text, a turn, an assistant message, a list of messages or an OpenAI completion or chunk."""

    def __init__(self, answer: Answer, plain_text: bool) -> None:
        self._answer = answer
        self._chat = ChatReader(answer)
        self._plain_text = plain_text
        self._in_chunks = False

    def read(self, piece: Any) -> None:
        answer = self._answer
        if isinstance(piece, str):
            answer.add(answer.arriving.content, piece)
        elif piece is not None:
            try:
                self._read_data(storable(json.loads(json.dumps(piece, default=_as_data))))
            except (AttributeError, TypeError, LookupError, ValueError, RecursionError) as error:
                raise NoAnswer(f"The agent gave something other than text, a turn or messages ({error}).") from None

    def end(self) -> None:
        """The agent's answer is over. Chunks from a model have to say so themselves."""
        if not self._in_chunks:
            self._answer.finish = self._answer.finish or "stop"

    def _read_data(self, data: Any) -> None:
        answer = self._answer
        if isinstance(data, list):
            *steps, data = data
            self._read_steps(steps, data)
        if not isinstance(data, dict):
            raise TypeError(f"it gave {as_json(data)}")
        if _is_from_a_model(data):
            self._in_chunks = True
            self._chat.read(data)
        elif data.get("role") in PROMPT_ROLES and not answer.steps and not answer.size:
            answer.steps.append(data)
        elif _is_assistant_message(data):
            self._chat.read_message(data)
        else:
            self._read_turn(data)

    def _read_steps(self, steps: list[JsonObject], last: JsonObject) -> None:
        after_prompt = steps[1:] if steps and steps[0].get("role") in PROMPT_ROLES else steps
        if last["role"] != "assistant" or any(step.get("role") not in ("assistant", "tool") for step in after_prompt):
            raise ValueError("a list holds only the new assistant and tool messages, and ends with the answer")
        self._answer.steps += [_step(message, place) for place, message in enumerate(steps)]

    def _read_turn(self, turn: JsonObject) -> None:
        answer = self._answer
        if calls := turn.pop("tool_calls", None):  # the reply is there already, so the agent has made them itself
            shaped = [call if "function" in call else {"id": call.get("id"), "function": call} for call in calls]
            if not all(call["function"].get("name") for call in shaped):
                raise ValueError("each of its `tool_calls` needs a `name`")
            answer.steps.append(_step({"role": "assistant", "tool_calls": shaped}, len(answer.steps)))
        if not self._plain_text:
            answer.add(answer.arriving.content, as_json(turn))
        elif isinstance(turn.get("reply"), str):
            answer.add(answer.arriving.content, turn["reply"])
        else:
            raise ValueError("it has no text under `reply`")


def _is_from_a_model(data: JsonObject) -> bool:
    """A completion, a chunk or an error in OpenAI's shape."""
    return "choices" in data or (bool(data.get("error")) and "reply" not in data)


def _is_assistant_message(data: JsonObject) -> bool:
    return "reply" not in data and (data.get("role") == "assistant" or "content" in data or "tool_calls" in data)


def _step(message: JsonObject, place: int) -> JsonObject:
    if message["role"] != "assistant":
        return message
    answer = Answer()
    ChatReader(answer).read_message(message)
    return answer.message(place)


def _as_data(value: Any) -> Any:
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json")
    raise TypeError(f"it gave a {type(value).__name__}")
