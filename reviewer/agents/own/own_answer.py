"""What the user's own agent may give back, from a Python function or an HTTP service alike."""

from typing import Any

from reviewer.agents.answers.answer import Answer
from reviewer.agents.answers.json_text import parse, storable
from reviewer.agents.failures import NoAnswer
from reviewer.agents.models.chat_api import ChatReader
from reviewer.basics.records import JsonObject
from reviewer.basics.text import as_json
from reviewer.model.live_run import Arriving
from reviewer.model.suite import PROMPT_ROLES


def not_understood(why: object) -> str:
    return f"The agent gave something other than text, a turn or messages ({why})."


class OwnReader:
    """Takes text, a turn, a message, a list of messages or an OpenAI completion or chunk, as JSON values."""

    def __init__(self, answer: Answer, plain_text: bool, in_pieces: bool = False) -> None:
        """`in_pieces` says that messages in a row are the pieces of one, as in a service's stream."""
        self.answer = answer
        self._chat = ChatReader(answer)
        self._plain_text = plain_text
        self._in_chunks = False
        self._is_whole = False  # whether what is arriving came as a whole message
        self._in_pieces = in_pieces
        self._kept_apart: list[Arriving] = []  # the last steps, which may yet turn out to be pieces

    def read(self, piece: Any) -> None:
        answer = self.answer
        if isinstance(piece, str):
            if piece and self._is_whole:
                self._separate()
            answer.add(answer.arriving.content, piece)
        elif piece is not None:
            try:
                self._read_data(storable(piece))
            except (AttributeError, TypeError, LookupError, ValueError, RecursionError) as error:
                raise NoAnswer(not_understood(error)) from None

    def read_step(self, message: JsonObject) -> None:
        """A message from a framework's agent, which runs all its tools itself. It replaces the text streamed for it."""
        if self._is_whole:
            self._close_message()
        self.answer.begin_anew()
        if message["role"] in PROMPT_ROLES:
            self.answer.steps.append(storable(message))
            return
        self.read(message)
        if self.answer.calls:
            self._close_message()

    def end(self) -> None:
        """The agent's answer is over. Chunks from a model have to say so themselves."""
        if not self._in_chunks:
            self.answer.finish = self.answer.finish or "stop"

    def _read_data(self, data: Any) -> None:
        answer = self.answer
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
        elif data.get("role") == "tool":
            self._close_message()
            answer.steps.append(data)
            answer.add([], as_json(data))  # counts toward the size
        elif _is_assistant_message(data):
            self._read_message(data)
        else:
            self._read_turn(data)

    def _read_message(self, message: JsonObject) -> None:
        """With no role, it is a piece of the message under way."""
        if message.get("role") == "assistant":
            if self.answer.arriving.content and _is_a_piece(message):
                self._join_pieces()
            if message.get("content") and not self._in_pieces:
                self._separate()
            self._is_whole = True
        self._chat.read_message(message)

    def _separate(self) -> None:
        """Keeps the words that come next apart from those so far."""
        content = self.answer.arriving.content
        if content and self.answer.calls:  # they still wait for their results, so they have to stay in the last message
            content.append("\n")
        elif content and not self._is_in_mid_json():
            kept_apart = self._kept_apart
            kept_apart.append(self.answer.arriving)
            self._close_message()
            self._kept_apart = kept_apart
        self._is_whole = False

    def _join_pieces(self) -> None:
        self._in_pieces = True
        while self._kept_apart:
            piece = self._kept_apart.pop()
            self.answer.steps.pop()
            self.answer.arriving.content[:0] = piece.content
            self.answer.arriving.reasoning[:0] = piece.reasoning

    def _is_in_mid_json(self) -> bool:
        text = "".join(self.answer.arriving.content).lstrip()
        try:
            parse(text)
        except ValueError:
            return not self._plain_text and text.startswith("{")
        return False

    def _close_message(self) -> None:
        """More follows, so the message so far is a step on the way to the answer."""
        answer = self.answer
        if answer.has_begun:
            answer.steps.append(answer.message(len(answer.steps)))
        answer.begin_anew()
        self._is_whole, self._kept_apart = False, []

    def _read_steps(self, steps: list[JsonObject], last: JsonObject) -> None:
        after_prompt = steps[1:] if steps and steps[0].get("role") in PROMPT_ROLES else steps
        if last["role"] != "assistant" or any(step.get("role") not in ("assistant", "tool") for step in after_prompt):
            raise ValueError("a list holds only the new assistant and tool messages, and ends with the answer")
        if self._is_whole:
            self._close_message()
        self._kept_apart = []
        self.answer.steps += [_step(message, place) for place, message in enumerate(steps)]

    def _read_turn(self, turn: JsonObject) -> None:
        answer = self.answer
        if calls := turn.pop("tool_calls", None):  # the reply is there already, so the agent has made them itself
            shaped = [call if "function" in call else {"id": call.get("id"), "function": call} for call in calls]
            if not all(call["function"].get("name") for call in shaped):
                raise ValueError("each of its `tool_calls` needs a `name`")
            self._kept_apart = []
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


def _is_a_piece(message: JsonObject) -> bool:
    """Ollama, for one, gives each piece a role. Unlike a whole message, one starts with a space or is empty."""
    content = message.get("content")
    return isinstance(content, str) and not content[:1].strip(" ") and not message.get("tool_calls")


def _step(message: JsonObject, place: int) -> JsonObject:
    if message["role"] != "assistant":
        return message
    answer = Answer()
    ChatReader(answer).read_message(message)
    return answer.message(place)
