"""A run in plain text, for a reader who has never seen JSON. Nothing is shortened."""

import json
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from reviewer.basics.text import as_json
from reviewer.model.run import Run, Turn
from reviewer.model.simulated import human_label, player_faults
from reviewer.model.transcript import Entry, entries

HUMAN, AGENT, TOOL, SYSTEM, NOTE = "Human", "Agent", "Tool", "System", "Note"
_WHO = {"human": HUMAN, "agent": AGENT, "reasoning": "Agent thinks", "call": TOOL, "result": TOOL, "system": SYSTEM}
_SHORT = 100  # characters: data that is no longer stays on one line


class Passage(NamedTuple):
    turn: int | None  # None for what comes after the agent's last answer
    who: str
    text: str


class _Digits(str):
    """A number as it was written, so that 1.10 and 1e5 stay so."""


def passages(run: Run) -> Iterator[Passage]:
    for number, of_turn in groupby(_with_results(run), key=lambda entry: entry.turn):
        turn = number if number <= run.answers else None
        yield from (Passage(turn, _who(run, entry), entry.text or "(nothing)") for entry in of_turn)
        if number <= len(run.turns):
            yield from _outcome(number, run.turns[number - 1])
    yield from (Passage(None, NOTE, fault) for fault in player_faults(run.details))
    if run.status != "complete":
        yield Passage(None, NOTE, f"The agent gave no valid answer here. {run.error}")


def _who(run: Run, entry: Entry) -> str:
    return human_label(run.details, entry.message) if entry.speaker == "human" else _WHO[entry.speaker]


def _outcome(number: int, turn: Turn) -> Iterator[Passage]:
    if turn.profile is not None:
        yield Passage(number, "Agent notes", _as_lines(turn.profile).strip())
    if turn.route == "person":
        yield Passage(number, NOTE, "The agent handed the conversation to a person.")


def _with_results(run: Run) -> list[Entry]:
    """Each call has its result in its own text. They are matched by id, as results may come in any order."""
    call_ids, result_ids = _call_ids(run), _result_ids(run)
    joined: list[Entry] = []
    unanswered: dict[str, list[int]] = {}  # by id: places in `joined`
    for entry in entries(run.messages, run.turns):
        if entry.speaker == "call":
            unanswered.setdefault(next(call_ids), []).append(len(joined))
            joined.append(entry._replace(text=f"{entry.tool}({_data(entry.text).lstrip(' ')})"))
        elif entry.speaker != "result":
            joined.append(entry)
            if entry.speaker == "human":
                unanswered.clear()  # logs use an id again in a later turn
        elif places := unanswered.get(next(result_ids)):
            place = places.pop(0)
            joined[place] = joined[place]._replace(text=f"{joined[place].text} →{_data(entry.text) or ' (nothing)'}")
        else:
            joined.append(entry._replace(text=f"{entry.tool} →{_data(entry.text)}"))
    return joined


def _call_ids(run: Run) -> Iterator[str]:
    answers = (message for message in run.messages if message.get("role") == "assistant")
    return (str(call.get("id")) for message in answers for call in message.get("tool_calls") or [])


def _result_ids(run: Run) -> Iterator[str]:
    return (str(each.get("tool_call_id")) for each in run.messages if each.get("role") in ("tool", "function"))


def _data(text: str) -> str:
    """It starts with a space or a line break, to follow a name."""
    try:
        value = json.loads(text, parse_float=_Digits, parse_int=_Digits)
        return "" if value == {} else _as_lines(value)
    except (ValueError, RecursionError):
        return f" {text}" if text else ""


def _as_lines(value: Any, depth: int = 1) -> str:
    line = _as_line(value)
    if len(line) <= _SHORT or not isinstance(value, dict | list):
        return f" {line[1:-1]}" if value and isinstance(value, dict) else f" {line}"
    start = "\n" + "    " * depth
    if isinstance(value, dict):
        return "".join(f"{start}{key}:{_as_lines(each, depth + 1)}" for key, each in value.items())
    return "".join(f"{start}• {_as_item(each, depth)}" for each in value)


def _as_item(value: Any, depth: int) -> str:
    """A record in a list stays together, since a line for each field would fill pages."""
    if isinstance(value, list):
        return _as_lines(value, depth + 1).lstrip(" ")
    return _as_line(value)[1:-1] if value and isinstance(value, dict) else _as_line(value)


def _as_line(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_as_line(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_as_line, value)) + "]"
    if not isinstance(value, str):
        return as_json(value)
    could_be_misread = value in ("", "null", "true", "false") or ", " in value
    return f'"{value}"' if could_be_misread else value
