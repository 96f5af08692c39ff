"""Turns YAML nodes into models. The model's field, not the look of a value, decides its type: text stays text."""

import json
import math
import re
from collections.abc import Callable
from functools import cache, partial
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, ValidationError

from reviewer.basics.text import nearest
from reviewer.suites.parsing.yaml_tree import Node, spelling
from reviewer.suites.validation.mistake_wording import Where, quoted, suggestion

M = TypeVar("M", bound=BaseModel)

_BAD: Any = object()
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,300})(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_CONSTANTS = {"": None, "null": None, "true": True, "false": False}
_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_MESSAGE_TEXTS = frozenset({"content", "text", "name", "id", "tool_call_id"})
_SCHEMA_TEXTS = frozenset({"type", "title", "description", "pattern", "required"})
_FREE_DATA = frozenset({"const", "default", "enum", "examples", "arguments", "input"})
_PATTERNS = {"threshold": 'such as "4 of 5" or "80%"', "name": "up to 64 letters, digits, _ and -"}


class _Field(NamedTuple):
    key: str
    read: Callable[["Binder", Node, Where], Any]
    required: bool
    omitted: Callable[[Node], bool]


class Binder:
    """Reads on past each mistake, so that one pass finds them all. What it could not read is left out."""

    def __init__(self) -> None:
        self.mistakes: list[tuple[int, str]] = []
        self.unread: set[Where] = set()

    def model(self, node: Node, where: Where, model: type[M]) -> M:
        fields, values = _fields(model), {}
        if node.pairs is None:
            self._wrong(node, where, f"keys with values, such as {', '.join(list(fields)[:3])}")
        for name, (key, value) in self._pairs(node).items():
            field = fields.get(name) or next((f for f in fields.values() if spelling(f.key) == spelling(name)), None)
            if field is None:
                meant = nearest(name, fields) or name
                self._fail(key, (*where, meant), f"Unknown key {quoted(name)}. {suggestion(name, fields)}")
            elif field.key in values:
                self._fail(key, (*where, name), f"The key {quoted(field.key)} is here twice. Remove one.")
            elif not field.omitted(value) and (read := field.read(self, value, (*where, field.key))) is not _BAD:
                values[field.key] = read
        try:
            return model.model_validate(values)
        except ValidationError as error:
            return self._salvage(node, where, model, values, error)

    def _salvage(self, node: Node, where: Where, model: type[M], values: dict[str, Any], error: ValidationError) -> M:
        for fault in error.errors():
            key = str(fault["loc"][0])
            if fault["type"] != "missing":
                wanted = _PATTERNS.get(key) or fault["msg"].removeprefix("Input should be ")
                self._wrong((node.pair(key) or (node, node))[1], (*where, key), wanted)
            elif node.pairs is not None and (*where, key) not in self.unread:
                choices = get_args(model.model_fields[key].annotation)
                advice = (
                    suggestion("", choices) or f"Every {model.__name__.lower().removesuffix('settings')} needs one."
                )
                self._fail(node, (*where, key), f"{quoted(key)} is missing or empty. {advice}")
            values.pop(key, None)
        blanks: dict[str, Any] = {field.key: "" for field in _fields(model).values() if field.required}
        return model.model_construct(**blanks | values)

    def text(self, node: Node, where: Where) -> Any:
        if node.text is None:
            return self._wrong(node, where, 'text. Put quotes around text that holds ": " or starts with [ or {')
        if node.cut_short and where[-1] != "id":
            return self._fail(node, where, "YAML drops all from the # on, as a comment. Put quotes around the text.")
        return node.text

    def choice(self, node: Node, where: Where, choices: tuple[Any, ...]) -> Any:
        if node.text in choices:
            return node.text
        names = {str(choice): choice for choice in choices}
        if node.text is None:
            return self._wrong(node, where, f"one of: {', '.join(names)}")
        for name, choice in names.items():
            if spelling(name) == spelling(node.text):
                return choice
        message = f"{_label(where)} cannot be {quoted(node.text)}. {suggestion(node.text, names)}"
        return self._fail(node, where, message)

    def switch(self, node: Node, where: Where) -> Any:
        value = _SWITCHES.get((node.text or "").lower())
        return self._wrong(node, where, "true or false") if value is None else value

    def whole(self, node: Node, where: Where) -> Any:
        found = re.fullmatch(r"(-?[0-9]{1,18})(\.0+)?", node.text or "")
        return int(found[1]) if found else self._wrong(node, where, "a whole number")

    def many(self, node: Node, where: Where, read: Callable[["Binder", Node, Where], Any], texts: bool) -> Any:
        lone_text = texts and node.text is not None and (node.style or not node.text.startswith("-"))
        if node.items is None and not lone_text:
            return self._wrong(node, where, "a list, with a dash and a space before each item")
        items = [node] if node.items is None else node.items
        values = [read(self, item, (*where, place)) for place, item in enumerate(items)]
        return [("" if texts else {}) if value is _BAD else value for value in values]

    def mapping(self, node: Node, where: Where) -> Any:
        if node.pairs is None:
            return self._wrong(node, where, "keys with values")
        if "context" in where:
            return self._json(node, _MESSAGE_TEXTS)
        return self._json(node, frozenset() if "tool_results" in where else _SCHEMA_TEXTS)

    def anything(self, node: Node, where: Where) -> Any:
        if where[-1] not in ("has", "lacks"):
            return self._json(node)
        # These are looked for as words, and Python 3.10 is not Python 3.1.
        words = [
            item.text if isinstance(value := self._json(item), float) and str(value) != item.text else value
            for item in ([node] if node.items is None else node.items)
        ]
        return words[0] if node.items is None else words

    def _json(self, node: Node, texts: frozenset[str] = frozenset(), key: str = "") -> Any:
        """A value of no set type, but for those under the keys in `texts`."""
        if node.items is not None:
            return [self._json(item, texts, key) for item in node.items]
        if node.text is None:
            return {
                name: self._json(value, frozenset() if name in _FREE_DATA and key != "properties" else texts, name)
                for name, (_, value) in self._pairs(node).items()
            }
        value = node.text if node.style else typed(node.text)
        if key == "type" and texts is _SCHEMA_TEXTS and node.text:
            return node.text.lower()
        if key in texts and value is not None:
            return value if isinstance(value, bool) and texts is _SCHEMA_TEXTS else node.text
        return value

    def _pairs(self, node: Node) -> dict[str, tuple[Node, Node]]:
        pairs: dict[str, tuple[Node, Node]] = {}
        merged: dict[str, tuple[Node, Node]] = {}
        for key, value in node.pairs or ():
            if key.text is None:
                self.mistakes.append((key.line, "A key must be text. Put quotes around text that starts with {{."))
            elif key.text == "<<" and not key.style and all(part.pairs for part in value.items or [value]):
                for part in value.items or [value]:
                    merged = self._pairs(part) | merged
            elif key.text in pairs:
                first = pairs[key.text][0].line
                self.mistakes.append((key.line, f"The key {quoted(key.text)} is also on line {first}. Remove one."))
            else:
                pairs[key.text] = key, value
        return merged | pairs if merged else pairs

    def _wrong(self, node: Node, where: Where, wanted: str) -> Any:
        found = quoted(node.text) if node.text is not None else "a list" if node.pairs is None else "keys with values"
        return self._fail(node, where, f"{_label(where)} is {'empty' if node.blank else found}, but must be {wanted}.")

    def _fail(self, node: Node, where: Where, message: str) -> Any:
        self.mistakes.append((node.line, message))
        self.unread.add(where)
        return _BAD


def typed(text: str) -> Any:
    """What an unquoted value of no set type means. Only JSON's own spellings are anything but text."""
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    return json.loads(text) if _NUMBER.fullmatch(text) and math.isfinite(float(text)) else text


def _label(where: Where) -> str:
    if not where:
        return "This file"
    return f'Item {where[-1] + 1} of "{where[-2]}"' if isinstance(where[-1], int) else f'"{where[-1]}"'


@cache
def _fields(model: type[BaseModel]) -> dict[str, _Field]:
    fields = [
        _Field(info.alias or name, _reader(info.annotation), info.is_required(), _omitted(info.annotation))
        for name, info in model.model_fields.items()
    ]
    return {field.key: field for field in fields}


def _omitted(annotation: Any) -> Callable[[Node], bool]:
    """What counts as leaving a field out. `is: null` does not, and in plain text null is a word."""
    if annotation is Any:
        return lambda node: False
    return (lambda node: node.blank) if annotation is str else (lambda node: node.null)


def _reader(annotation: Any) -> Callable[[Binder, Node, Where], Any]:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        return _reader(next(argument for argument in arguments if argument is not NoneType))
    if origin is Literal:
        return partial(Binder.choice, choices=arguments)
    if origin is list:
        return partial(Binder.many, read=_reader(arguments[0]), texts=arguments[0] is str)
    plain = {str: Binder.text, bool: Binder.switch, int: Binder.whole, dict: Binder.mapping, Any: Binder.anything}
    return plain.get(origin or annotation) or partial(Binder.model, model=annotation)
