"""The rows of a JSON or JSON Lines file, one at a time, each with its line."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple, TextIO

from reviewer.basics.errors import Problem
from reviewer.formats.readers import limits
from reviewer.formats.readers.files.rows import BadRow, Place, attempt, has

_DECODER = json.JSONDecoder(strict=False)  # a tab or a line break typed into a string can mean only one thing
_BLANK = " \t\n\ufeff\xa0\x1a"
_REMARKS = ("//", "#", "```")  # comments, and the fence around JSON that was pasted from a chat
_GAP = re.compile(f"(?:[{_BLANK}]+|(?:{'|'.join(_REMARKS)}).*)*")
_OPENING = re.compile(r'\{|\[\s*([\[\]{"]|$)')
_UNDECODED = re.compile("[\udc80-\udcff]")  # what errors="surrogateescape" makes of bytes that are not UTF-8
_NOT_UTF8 = "This is not UTF-8 text. Save the file as UTF-8."
_LINES_TO_TELL = 20


class JsonRow(NamedTuple):
    place: Place
    value: Any


class JsonRows:
    """The rows of a list are those of the file, unless it is a list of messages. Each iteration starts again."""

    def __init__(self, file: TextIO, name: str, is_lines: bool) -> None:
        self._file, self._name, self.is_lines = file, name, is_lines

    def __iter__(self) -> Iterator[JsonRow | Problem]:
        self._file.seek(0)
        if self.is_lines:
            return _line_rows(self._file, self._name)
        return _JsonWalker(self._file.read(), self._name).rows()


def json_rows(file: TextIO, name: str) -> JsonRows | None:
    """None if the file is not JSON."""
    is_lines = _is_json_lines(file)
    file.seek(0)
    _, first = next(_lines(file), (0, ""))
    return JsonRows(file, name, is_lines) if is_lines or _OPENING.match(first) else None


def parse(text: str) -> Any:
    try:
        return _DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        raise BadRow(_why(error)) from None


def parse_or_keep(text: str) -> Any:
    """The value, if the text is JSON. Else the text."""
    try:
        return parse(text)
    except BadRow:
        return text


def is_message(value: Any) -> bool:
    return has(value, "role") or has(value, "Role") or has(value, "from", "value")


def _why(error: ValueError | RecursionError) -> str:
    if isinstance(error, RecursionError):
        return limits.TOO_DEEP
    if not isinstance(error, json.JSONDecodeError):
        return "A number here has too many digits. Put it in quotes."
    if error.msg.startswith("Unterminated") or not error.doc[error.pos :].strip():
        return "The JSON ends too soon. Was the file cut short?"
    return f"This is not valid JSON. {error.msg.removesuffix(' at')} at column {error.colno}."


def _lines(file: TextIO) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(iter(file.readline, ""), 1):
        if (text := line.strip(_BLANK)) and not text.startswith(_REMARKS):
            yield number, text


def _is_json_lines(file: TextIO) -> bool:
    """Within one document, neither the first line nor the last is whole JSON, and nor are two in a row."""
    lines = (text for _, text in islice(_lines(file), _LINES_TO_TELL))
    first, was_whole, seen = next(lines, ""), False, 1
    for line in lines:
        is_whole, seen = _is_whole(line), seen + 1
        if (is_whole and was_whole) or (seen == 2 and _is_whole(first)):
            return True
        was_whole = is_whole
    return was_whole and seen < _LINES_TO_TELL


def _is_whole(line: str) -> bool:
    return line[0] in "{[" and line[-1] in "]}" and not isinstance(parse_or_keep(line), str)


def _line_rows(file: TextIO, name: str) -> Iterator[JsonRow | Problem]:
    for number, text in _lines(file):
        row = attempt(Place(name, number), _line_row, text)
        if isinstance(row, JsonRow) and _is_list_of_rows(row.value):
            yield from (JsonRow(row.place.at(f"item {index}"), item) for index, item in enumerate(row.value, 1))
        else:
            yield row


def _is_list_of_rows(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and not any(map(is_message, value))


def _line_row(place: Place, text: str) -> JsonRow:
    if not text.isascii() and _UNDECODED.search(text):
        raise BadRow(_NOT_UTF8)
    return JsonRow(place, parse(text.removesuffix(",")))


class _JsonWalker:
    """Parses a JSON document's list item by item, so that each has a line number and only one is in memory."""

    def __init__(self, text: str, name: str) -> None:
        self._text, self._name = text, name
        self._at = self._counted = 0
        self._line = 1

    def rows(self) -> Iterator[JsonRow]:
        if not self._text.isascii() and (undecoded := _UNDECODED.search(self._text)):
            self._at = undecoded.start()
            raise self._place().refusal(_NOT_UTF8)
        try:
            while sign := self._next_sign():
                place = self._place()
                if sign == "[":
                    yield from self._list(place)
                else:
                    yield JsonRow(place, self._value())
                if self._next_sign() == ",":
                    self._at += 1
        except (ValueError, RecursionError) as error:
            raise Place(self._name, getattr(error, "lineno", self._line)).refusal(_why(error)) from None

    def _list(self, start: Place) -> Iterator[JsonRow]:
        items = self._items()
        for place, item in items:
            if is_message(item) and place.part == "item 1":
                yield JsonRow(start, [item, *(message for _, message in items)])
            else:
                yield JsonRow(place, item)

    def _items(self) -> Iterator[JsonRow]:
        self._at, number = self._at + 1, 0
        while self._next_sign() != "]":
            number += 1
            yield JsonRow(self._place().at(f"item {number}"), self._value())
            sign = self._next_sign()
            if sign not in (",", "]"):
                raise json.JSONDecodeError("Expecting ',' or ']'", self._text, self._at)
            if sign == ",":
                self._at += 1
        self._at += 1

    def _value(self) -> Any:
        value, self._at = _DECODER.raw_decode(self._text, self._at)
        return value

    def _next_sign(self) -> str:
        gap = _GAP.match(self._text, self._at)
        self._at = gap.end() if gap else self._at
        return self._text[self._at : self._at + 1]

    def _place(self) -> Place:
        self._line += self._text.count("\n", self._counted, self._at)
        self._counted = self._at
        return Place(self._name, self._line)
