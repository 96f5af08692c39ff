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
        handed_over = any(call.name == suite.handover_tool for call in calls)
        if not text.strip() and not (suite.plain_text and calls):
            raise Invalid("the answer is empty")
        fields = {"reply": text} if suite.plain_text else self._from_json(text, tokens)
        if handed_over and fields.get("route") != "person":
            # The confidence was about the route that the call overrules.
            fields |= {"route": "person", "confidence": None, "confidence_from": None}
        elif suite.handover_tool:
            fields.setdefault("route", "agent")
        if suite.profile_tool:
            given = [call.arguments for call in calls if call.name == suite.profile_tool]
            fields["profile"] = self._profile(given[-1]) if given else before and before.profile
        return Turn(**fields, tool_calls=calls, message=place)

    def _from_json(self, text: str, tokens: list[Any]) -> JsonObject:
        try:
            said = parse(text)
        except ValueError as error:
            raise Invalid(f"the answer is not JSON ({one_line(str(error))})") from None
        if not isinstance(said, dict):
            raise Invalid("the answer is not a JSON object")
        if not isinstance(said.get("reply"), str):
            raise Invalid("the answer has no text under `reply`")
        if (route := said.get("route")) not in ("agent", "person"):
            raise Invalid(f'the route is {one_line(as_json(route), 40)}, not "agent" or "person"')
        fields: JsonObject = {"reply": said["reply"], "route": route}
        if self._checker and not self._suite.profile_tool:
            fields["profile"] = self._profile(said.get("profile"))
        elif isinstance(said.get("profile"), dict):
            fields["profile"] = said["profile"]
        stated = said.get("confidence")
        if (measured := route_confidence(tokens, route)) is not None:
            fields |= {"confidence": measured, "confidence_from": "logprobs"}
        elif isinstance(stated, int | float) and not isinstance(stated, bool) and 0 <= stated <= 1:
            fields |= {"confidence": stated, "confidence_from": "stated"}
        return fields

    def _profile(self, value: Any) -> JsonObject:
        if not isinstance(value, dict):
            raise Invalid("the profile is missing, or is not a JSON object")
        return self._checker.checked(value) if self._checker else value
