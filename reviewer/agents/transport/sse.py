"""Turns the bytes of a response into JSON events, wherever the network happened to cut them."""

import codecs
import json
from typing import Any

from jiter import from_json

from reviewer.agents.failures import NoAnswer

MAX_EVENT_BYTES = 64_000_000
DONE = object()  # the stream said [DONE]
TORN = object()  # the body ended inside an event

_SSE_STARTS = (b"data:", b"event:", b"error:", b"id:", b"retry:", b":")


class EventReader:
    """Reads server-sent events. A body that is no event stream is one JSON document, whatever its headers say."""

    def __init__(self, strict: bool = False) -> None:
        self._strict = strict  # whether data that is not JSON is an error, rather than a keep-alive
        self._done = False
        self._line: list[bytes] = []  # the pieces of a line that has not ended yet
        self._data: list[bytes] = []  # the lines of an event that is not JSON yet
        self._document: list[bytes] = []  # the lines of a body that is no event stream
        self._streaming = False
        self._held = 0  # bytes since the last whole event

    @property
    def unfinished(self) -> bool:
        """It is an event stream, and has not said [DONE]."""
        return self._streaming and not self._done

    def feed(self, chunk: bytes) -> list[Any]:
        # Nearly every chunk is one whole event, which needs no splitting.
        is_between_events = self._streaming and not (self._line or self._data)
        if is_between_events and chunk.startswith(b"data: {") and chunk[chunk.find(b"\n") :] == b"\n\n":
            try:
                event = from_json(chunk[6:])
            except ValueError:
                return self._feed_lines(chunk)
            self._held = 0
            return [event]
        return self._feed_lines(chunk)

    def _feed_lines(self, chunk: bytes) -> list[Any]:
        self._held += len(chunk)
        if self._held > MAX_EVENT_BYTES:
            raise NoAnswer(f"The server sent over {MAX_EVENT_BYTES // 10**6} MB without finishing an event.")
        # The two halves of a CRLF may read as two line ends, which is harmless: blank lines carry no meaning here.
        *lines, rest = chunk.replace(b"\r", b"\n").split(b"\n")
        if lines and self._line:
            lines[0] = b"".join([*self._line, lines[0]])
            self._line.clear()
        if rest:
            self._line.append(rest)
        events: list[Any] = []
        for line in lines:
            if line:
                self._read(line, events)
        if events:
            self._held = len(rest)
        return events

    def close(self) -> list[Any]:
        """What was left when the body ended."""
        events = self.feed(b"\n")
        if self._data:
            events.append(TORN)
        if self._document:
            body = b"\n".join(self._document)
            try:
                events.append(_parse(body))
            except ValueError:
                start = body[:20_000].decode(errors="replace")
                raise NoAnswer(f"The server's answer is not whole JSON. Check the address. It began: {start}") from None
        return events

    def _read(self, line: bytes, events: list[Any]) -> None:
        if not self._streaming:
            if not self._document:
                line = line.removeprefix(codecs.BOM_UTF8)
            if self._document or not line.startswith(_SSE_STARTS):
                if line.strip():
                    self._document.append(line)
                return
            self._streaming = True
        if line.startswith(b"data:"):
            self._read_data(line[5:].strip(), events)
        elif line.startswith(b"error:"):
            try:
                events.append({"error": _parse(line[6:])})
            except ValueError:
                events.append({"error": line[6:].decode(errors="replace").strip() or "error"})

    def _read_data(self, data: bytes, events: list[Any]) -> None:
        if data == b"[DONE]" and not self._data:
            self._done = True
            events.append(DONE)
        elif self._data or data.startswith((b"{", b'"')):
            self._data.append(data)
            try:
                events.append(_parse(b"\n".join(self._data)))
                self._data.clear()
            except ValueError:
                # An event may span lines. One that never parses held a piece of the answer, so it cannot be skipped.
                if data == b"[DONE]" or len(self._data) > 500:
                    raise NoAnswer("The server sent a damaged event, so part of the answer is missing.") from None
        elif data and self._strict:
            raise NoAnswer('Each event must hold JSON. Send a piece of text in quotes, as in data: "Hello".')


class TextReader:
    """Reads a body of plain text, whose pieces are the events."""

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8-sig")(errors="replace")

    def feed(self, chunk: bytes) -> list[Any]:
        return [self._decoder.decode(chunk)]

    def close(self) -> list[Any]:
        return [self._decoder.decode(b"", final=True)]


def _parse(data: bytes) -> Any:
    try:
        return from_json(data)
    except ValueError:
        # Slower, but takes half a surrogate pair, which some servers split between two events.
        try:
            return json.loads(data.decode(errors="replace"), strict=False)
        except RecursionError:
            raise ValueError("nested too deeply") from None
