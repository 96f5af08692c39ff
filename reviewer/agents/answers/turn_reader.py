"""Makes a turn of an agent's last message, or says why it is none."""

from typing import Any

from reviewer.agents.answers.confidence import route_confidence
from reviewer.agents.answers.json_text import parse
from reviewer.agents.answers.schema_checker import SchemaChecker
from reviewer.agents.failures import Invalid
from reviewer.basics.records import JsonObject
from reviewer.basics.text import as_json, one_line
from reviewer.model.run import ToolCall, Turn
from reviewer.model.suite import Message, Suite


class TurnReader:
    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._checker = None if suite.profile is None else SchemaChecker(suite.profile, "profile")

    def read(self, message: Message, place: int, calls: list[ToolCall], tokens: list[Any], before: Turn | None) -> Turn:
        """Raises Invalid. `calls` led up to this message, and `before` is the previous turn."""
        suite = self._suite
        text = message.get("content") or ""
        if not text.strip() and not (suite.plain_text and calls):
            raise Invalid("the answer is empty")
        fields = {"reply": text} if suite.plain_text else self._from_json(text, tokens)
        if suite.handover_tool:
            fields |= self._route_by_tool(calls, stated=fields.get("route"))
        if suite.profile_tool:
            fields["profile"] = self._profile_by_tool(calls, before)
        return Turn(**fields, tool_calls=calls, message=place)

    def _from_json(self, text: str, tokens: list[Any]) -> JsonObject:
        turn = _parsed_turn(text)
        fields: JsonObject = {"reply": turn["reply"], "route": turn["route"]}
        if self._checker and not self._suite.profile_tool:
            fields["profile"] = self._profile(turn.get("profile"))
        elif isinstance(turn.get("profile"), dict):
            fields["profile"] = turn["profile"]
        return fields | _confidence(turn, tokens)

    def _route_by_tool(self, calls: list[ToolCall], stated: str | None) -> JsonObject:
        handed_over = any(call.name == self._suite.handover_tool for call in calls)
        if handed_over and stated != "person":
            # The confidence was about the route that the call overrules.
            return {"route": "person", "confidence": None, "confidence_from": None}
        return {"route": stated or "agent"}

    def _profile_by_tool(self, calls: list[ToolCall], before: Turn | None) -> JsonObject | None:
        given = [call.arguments for call in calls if call.name == self._suite.profile_tool]
        if given:
            return self._profile(given[-1])
        return before.profile if before else None

    def _profile(self, value: Any) -> JsonObject:
        if not isinstance(value, dict):
            raise Invalid("the profile is missing, or is not a JSON object")
        return self._checker.checked(value) if self._checker else value


def _parsed_turn(text: str) -> JsonObject:
    """An object with a reply and a route. Raises Invalid."""
    try:
        turn = parse(text)
    except ValueError as error:
        raise Invalid(f"the answer is not JSON ({one_line(str(error))})") from None
    if not isinstance(turn, dict):
        raise Invalid("the answer is not a JSON object")
    if not isinstance(turn.get("reply"), str):
        raise Invalid("the answer has no text under `reply`")
    if turn.get("route") not in ("agent", "person"):
        raise Invalid(f'the route is {one_line(as_json(turn.get("route")), 40)}, not "agent" or "person"')
    return turn


def _confidence(turn: JsonObject, tokens: list[Any]) -> JsonObject:
    measured, stated = route_confidence(tokens, turn["route"]), turn.get("confidence")
    if measured is not None:
        return {"confidence": measured, "confidence_from": "logprobs"}
    if isinstance(stated, int | float) and not isinstance(stated, bool) and 0 <= stated <= 1:
        return {"confidence": stated, "confidence_from": "stated"}
    return {}
