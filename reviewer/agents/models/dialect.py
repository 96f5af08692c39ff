"""What a server accepts, and what to give up when it rejects a request."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from reviewer.agents.settings import Api
from reviewer.basics.records import JsonObject

Format = Literal["json_schema", "json_object", "prompt"]

EARLIER_REASONING = "earlier_reasoning"  # in `without`: the reasoning of earlier answers is not sent back

_FORMATS: tuple[Format, ...] = ("json_schema", "json_object", "prompt")
_ABOUT_FORMAT = re.compile(r"response[_ ]format|schema|json[_ ](object|mode)|text\.format|structured out|grammar")
_OUR_EXTRAS = {"logprobs": r"log[_ -]?prob", "stream_options": r"stream_options|include_usage"}
_TUNING = {
    "temperature": r"temperature",
    "top_p": r"top.p",
    "seed": r"seed",
    "reasoning_effort": r"reasoning.effort|support thinking",  # the second is how Ollama says it
}
_ABOUT_EARLIER_REASONING = re.compile(r"\b(reasoning(_content|_details)?|phase)\b")
_WANTS_REASONING = re.compile(r"reasoning_content.{0,60}(passed back|is missing)|missing .?reasoning_content")
_UNSUPPORTED = re.compile(r"support|unknown|unrecogni[sz]ed|unexpected|not (allowed|permitted)|deprecated|extra_forb")


@dataclass(frozen=True)
class Dialect:
    api: Api = "chat"
    format: Format = "json_schema"
    limit_key: str = "max_tokens"  # the one that every server but OpenAI obeys
    without: frozenset[str] = frozenset()  # the fields to leave out of a request
    reasoning_required: bool = False  # DeepSeek wants the field even on answers that it did not write

    def accepted(self, fields: JsonObject) -> JsonObject:
        """A request's fields, less those that the server rejected and those that the user removed with a null."""
        return {key: value for key, value in fields.items() if value is not None and key not in self.without}

    def after(self, complaint: str, body: JsonObject) -> "Dialect | None":
        """The dialect to try next, if the server's complaint about this body names what it does not accept."""
        if self.api == "chat" and re.search(r"v1/responses|responses api", complaint):
            return replace(self, api="responses")
        if _WANTS_REASONING.search(complaint):
            return replace(self, reasoning_required=True)
        return (
            self._without_extra(complaint, body)
            or self._without_parameter(complaint, body)
            or self._in_looser_format(complaint, body)
            or self._without_stream(complaint, body)
            or self._without_earlier_reasoning(complaint)
        )

    def _without_extra(self, complaint: str, body: JsonObject) -> "Dialect | None":
        for name, words in _OUR_EXTRAS.items():
            if re.search(words, complaint) and {name, f"top_{name}"} & body.keys():
                return self._dropping(name)
        return None

    def _without_parameter(self, complaint: str, body: JsonObject) -> "Dialect | None":
        if not _UNSUPPORTED.search(complaint):
            return None
        if self.limit_key == "max_tokens" and "max_tokens" in complaint and "max_tokens" in body:
            return replace(self, limit_key="max_completion_tokens")
        sent = {"reasoning_effort" if name == "reasoning" else name for name in body} - self.without
        for name, words in _TUNING.items():
            if name in sent and re.search(words, complaint):
                return self._dropping(name)
        return None

    def _in_looser_format(self, complaint: str, body: JsonObject) -> "Dialect | None":
        if _ABOUT_FORMAT.search(complaint) and self.format != "prompt" and {"response_format", "text"} & body.keys():
            return replace(self, format=_FORMATS[_FORMATS.index(self.format) + 1])
        return None

    def _without_stream(self, complaint: str, body: JsonObject) -> "Dialect | None":
        if _UNSUPPORTED.search(complaint) and re.search(r"\bstream(ing)?\b", complaint) and body.get("stream"):
            return self._dropping("stream")
        return None

    def _without_earlier_reasoning(self, complaint: str) -> "Dialect | None":
        refused = _UNSUPPORTED.search(complaint) and _ABOUT_EARLIER_REASONING.search(complaint)
        return self._dropping(EARLIER_REASONING) if refused or "encrypted_content" in complaint else None

    def guesses(self) -> Iterator["Dialect"]:
        """What to try when the complaint names nothing, from the least given up to the most."""
        for form in _FORMATS[_FORMATS.index(self.format) :]:
            for extras in ((), ("logprobs",), ("stream_options",), ("logprobs", "stream_options")):
                yield replace(self._dropping(*extras), format=form)

    def _dropping(self, *names: str) -> "Dialect":
        return replace(self, without=self.without.union(names))
