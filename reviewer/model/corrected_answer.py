"""An agent's message beside the one that a person says it should have sent."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from reviewer.basics.records import JsonObject
from reviewer.basics.text import as_json
from reviewer.model.checking.conversation_facts import parsed
from reviewer.model.run import Run
from reviewer.model.suite import Message
from reviewer.model.transcript import text_of
from reviewer.model.verdict import Event


class AgentMessage(NamedTuple):
    turn: int
    number: int  # among the agent's messages in that turn, from 1
    place: int  # among all the run's messages, from 0


class Correction(NamedTuple):
    of: AgentMessage
    text: str  # for an agent that answers in JSON, its reply alone or a whole turn
    calls: Sequence[JsonObject] = ()  # each with `name` and `arguments`


def agent_messages(run: Run, turn: int) -> list[AgentMessage]:
    """All that the agent sent in a turn, since the human last spoke. Empty if there is no such turn."""
    if not 1 <= turn <= run.answers:
        return []
    start = run.turns[turn - 2].message + 1 if turn > 1 else 0
    end = run.turns[turn - 1].message + 1 if turn <= len(run.turns) else len(run.messages)
    places: list[int] = []
    for place in range(start, end):
        role = run.messages[place].get("role")
        if role == "user":
            places = []
        elif role == "assistant":
            places.append(place)
    return [AgentMessage(turn, number, place) for number, place in enumerate(places, 1)]


def correction_in(run: Run, event: Event) -> Correction | None:
    """None if the verdict has none, or names a message that the run does not have."""
    messages = agent_messages(run, event.turn or 1) if event.has_correction else []
    number = event.corrected_message or len(messages)
    calls = parsed(event.corrected_calls or "[]")
    if not (1 <= number <= len(messages) and isinstance(calls, list) and all(map(_is_call, calls))):
        return None
    return Correction(messages[number - 1], event.correction, calls)


def _is_call(value: object) -> bool:
    return isinstance(value, dict) and {"name", "arguments"} <= value.keys()


def as_sent(run: Run, message: AgentMessage) -> Correction:
    """The real message, in the form that a correction has."""
    sent = run.messages[message.place]
    return Correction(message, text_of(sent.get("content") or sent.get("refusal")), calls_in(sent))


def calls_in(message: Message) -> list[JsonObject]:
    functions = [call.get("function") or {} for call in message.get("tool_calls") or ()]
    return [
        {"name": str(each.get("name", "")), "arguments": parsed(text_of(each.get("arguments"), parts=False) or "{}")}
        for each in functions
    ]


def turn_object(run: Run, turn: int) -> JsonObject:
    """The JSON that the agent ended a turn with. Empty if it answered in plain text."""
    text = as_sent(run, agent_messages(run, turn)[-1]).text
    if turn <= len(run.turns) and run.turns[turn - 1].reply == text:
        return {}
    value = parsed(text[text.find("{") : text.rfind("}") + 1])  # without a code fence
    return value if isinstance(value, dict) and "reply" in value else {}


def corrected_turn(run: Run, correction: Correction) -> JsonObject:
    """For an agent that answers in JSON. What the correction does not speak of stays as the agent had it."""
    given = parsed(correction.text) if correction.text.startswith("{") else None
    return turn_object(run, correction.of.turn) | (given if isinstance(given, dict) else {"reply": correction.text})


def corrected_message(run: Run, correction: Correction) -> Message:
    """In OpenAI's chat shape, as the agent would have sent it."""
    if correction.calls:
        calls = [_chat_call(call, f"call_{correction.of.place}_{n}") for n, call in enumerate(correction.calls)]
        return {"role": "assistant", "content": correction.text or None, "tool_calls": calls}
    if not turn_object(run, correction.of.turn):
        return {"role": "assistant", "content": correction.text}
    return {"role": "assistant", "content": _laid_out_as_sent(run, correction.of, corrected_turn(run, correction))}


def _laid_out_as_sent(run: Run, message: AgentMessage, turn: JsonObject) -> str:
    """A pair should differ in what was put right, and not in the spacing of its JSON."""
    sent = as_sent(run, agent_messages(run, message.turn)[-1]).text
    if "{\n" in sent:
        return json.dumps(turn, ensure_ascii=False, indent=2)
    return json.dumps(turn, ensure_ascii=False, separators=(",", ":")) if '"reply":"' in sent else as_json(turn)


def _chat_call(call: JsonObject, call_id: str) -> JsonObject:
    function = {"name": call["name"], "arguments": as_json(call["arguments"])}
    return {"id": call_id, "type": "function", "function": function}


def gist(run: Run, correction: Correction) -> object:
    """Equal for two that say and call the same, whatever the confidence and the layout of their JSON."""
    if correction.calls or not turn_object(run, correction.of.turn):
        return correction.text.strip().splitlines(), list(correction.calls)
    turn = corrected_turn(run, correction)
    return str(turn["reply"]).strip().splitlines(), turn.get("profile"), turn.get("route")


def is_as_sent(run: Run, correction: Correction) -> bool:
    sent = as_sent(run, correction.of)
    is_whole_turn = not sent.calls and correction.of == agent_messages(run, correction.of.turn)[-1]
    if is_whole_turn and (turn := turn_object(run, correction.of.turn)):
        sent = sent._replace(text=as_json(turn))
    return gist(run, sent) == gist(run, correction)
