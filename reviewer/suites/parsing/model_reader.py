"""Turns YAML nodes into models. The model's field, not the look of a value, decides its type: text stays text."""

import re
from collections.abc import Callable
from functools import cache, partial
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, ValidationError

from reviewer.basics.text import nearest
from reviewer.model.check import BOUNDS, ToolNames
from reviewer.suites.parsing.untyped_values import (
    MESSAGE_TEXT_KEYS,
    SCHEMA_TEXT_KEYS,
    LineMistake,
    json_value,
    pairs_by_key,
    search_words,
)
from reviewer.suites.parsing.yaml_tree import Node, spelling
from reviewer.suites.validation.mistake import Where, quoted, suggestion

M = TypeVar("M", bound=BaseModel)
_Read = Callable[["ModelReader", Node, Where], Any]

_UNREADABLE: Any = object()  # in place of a value, once its mistake has been noted
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_PATTERNS_IN_WORDS = {
    "threshold": 'such as "4 of 5" or "80%"',
    "name": "up to 64 letters, digits, _ and -",
    "turn": "a number from 1, or last, all or any",
    "times": "a whole number from 0, or bounds such as {lte: 2}",
    **dict.fromkeys(BOUNDS, "a number, with no quotes, unit or commas"),
}
_WHOLE_NUMBER = re.compile(r"(-?[0-9]{1,18})(\.0+)?")
_WORD_OPERATORS = ("has", "lacks")  # the operators of a check whose values are looked for in text


class _Field(NamedTuple):
    key: str
    read: _Read
    required: bool
    left_out_as: tuple[str, ...]  # the unquoted texts that mean the same as no key at all


class ModelReader:
    """Reads on past each mistake, so that one pass finds them all. What it could not read is left out."""

    def __init__(self) -> None:
        self.mistakes: list[LineMistake] = []
        self.unread: set[Where] = set()

    def read_model(self, node: Node, where: Where, model: type[M]) -> M:
        if node.pairs is None:
            self._refuse_type(node, where, f"keys with values, such as {', '.join(list(_fields(model))[:3])}")
        values = self._field_values(node, where, _fields(model))
        try:
            return model.model_validate(values)
        except ValidationError as error:
            return self._salvage(node, where, model, values, error)

    def _field_values(self, node: Node, where: Where, fields: dict[str, _Field]) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for name, (key_node, value_node) in pairs_by_key(node, self.mistakes).items():
            field = fields.get(name) or _field_spelt_like(name, fields)
            if field is None:
                meant = nearest(name, fields) or name
                self._refuse(key_node, (*where, meant), f"Unknown key {quoted(name)}. {suggestion(name, fields)}")
            elif field.key in values:
                self._refuse(key_node, (*where, name), f"The key {quoted(field.key)} is here twice. Remove one.")
            elif value_node.style or value_node.text not in field.left_out_as:
                value = field.read(self, value_node, (*where, field.key))
                if value is not _UNREADABLE:
                    values[field.key] = value
        return values

    def _salvage(self, node: Node, where: Where, model: type[M], values: dict[str, Any], error: ValidationError) -> M:
        """Notes what pydantic refused, and makes a model of the rest so that it can still be checked."""
        for fault in error.errors():
            key = str(fault["loc"][0])
            if fault["type"] != "missing":
                wanted = _PATTERNS_IN_WORDS.get(key) or fault["msg"].removeprefix("Input should be ")
                self._refuse_type(node.value_of(key) or node, (*where, key), wanted)
            elif node.pairs is not None and (*where, key) not in self.unread:
                self._refuse(node, (*where, key), _missing_key_message(model, key))
            values.pop(key, None)
        blanks: dict[str, Any] = {field.key: "" for field in _fields(model).values() if field.required}
        return model.model_construct(**blanks | values)

    def read_text(self, node: Node, where: Where) -> Any:
        if node.text is None:
            wanted = 'text. Put quotes around text that holds ": " or starts with [ or {'
            return self._refuse_type(node, where, wanted)
        if node.cut_short and where[-1] != "id":
            return self._refuse(node, where, "YAML drops all from the # on, as a comment. Put quotes around the text.")
        return node.text

    def read_choice(self, node: Node, where: Where, choices: tuple[Any, ...]) -> Any:
        if node.text in choices:
            return node.text
        names = {str(choice): choice for choice in choices}
        if node.text is None:
            return self._refuse_type(node, where, f"one of: {', '.join(names)}")
        for name, choice in names.items():
            if spelling(name) == spelling(node.text):
                return choice
        message = f"{_label(where)} cannot be {quoted(node.text)}. {suggestion(node.text, names)}"
        return self._refuse(node, where, message)

    def read_boolean(self, node: Node, where: Where) -> Any:
        value = _BOOLEANS.get((node.text or "").lower())
        return self._refuse_type(node, where, "true or false") if value is None else value

    def read_integer(self, node: Node, where: Where) -> Any:
        number = _WHOLE_NUMBER.fullmatch(node.text or "")
        return int(number[1]) if number else self._refuse_type(node, where, "a whole number")

    def read_list(self, node: Node, where: Where, read_item: _Read, of_texts: bool) -> Any:
        if node.items is not None:
            items = node.items
        elif of_texts and _is_lone_text(node):
            items = [node]
        else:
            return self._refuse_type(node, where, "a list, with a dash and a space before each item")
        values = []
        for place, item in enumerate(items):
            value = read_item(self, item, (*where, place))
            if value is _UNREADABLE:  # a blank stands in, so that later items keep their places
                value = "" if of_texts else {}
            values.append(value)
        return values

    def read_mapping(self, node: Node, where: Where) -> Any:
        if node.pairs is None:
            return self._refuse_type(node, where, "keys with values")
        if "context" in where:
            return json_value(node, self.mistakes, MESSAGE_TEXT_KEYS)
        if "tool_results" in where or where[-1] == "with":
            return json_value(node, self.mistakes)
        return json_value(node, self.mistakes, SCHEMA_TEXT_KEYS)

    def read_names(self, node: Node, where: Where) -> Any:
        if node.items is None:
            return self.read_text(node, where)
        return self.read_list(node, where, ModelReader.read_text, of_texts=True)

    def read_number_or_other(self, node: Node, where: Where) -> Any:
        """For a field that takes a number, or else a word or bounds. The model says which it refuses."""
        if _WHOLE_NUMBER.fullmatch(node.text or ""):
            return self.read_integer(node, where)
        value = json_value(node, self.mistakes)
        return value.lower() if isinstance(value, str) else value

    def read_anything(self, node: Node, where: Where) -> Any:
        if where[-1] in _WORD_OPERATORS:
            return search_words(node, self.mistakes)
        return json_value(node, self.mistakes)

    def _refuse_type(self, node: Node, where: Where, wanted: str) -> Any:
        return self._refuse(node, where, f"{_label(where)} is {_described(node)}, but must be {wanted}.")

    def _refuse(self, node: Node, where: Where, message: str) -> Any:
        self.mistakes.append(LineMistake(node.line, message))
        self.unread.add(where)
        return _UNREADABLE


def _is_lone_text(node: Node) -> bool:
    """One text may stand for a list of one. But an unquoted `-Hi` is a list item that lacks its space."""
    return node.text is not None and (bool(node.style) or not node.text.startswith("-"))


def _label(where: Where) -> str:
    if not where:
        return "This file"
    return f'Item {where[-1] + 1} of "{where[-2]}"' if isinstance(where[-1], int) else f'"{where[-1]}"'


def _described(node: Node) -> str:
    if node.blank:
        return "empty"
    if node.text is not None:
        return quoted(node.text)
    return "a list" if node.pairs is None else "keys with values"


def _missing_key_message(model: type[BaseModel], key: str) -> str:
    choices = get_args(model.model_fields[key].annotation)
    noun = model.__name__.lower().removesuffix("settings")
    advice = suggestion("", choices) or f"Every {noun} needs one."
    return f"{quoted(key)} is missing or empty. {advice}"


def _field_spelt_like(name: str, fields: dict[str, _Field]) -> _Field | None:
    return next((field for field in fields.values() if spelling(field.key) == spelling(name)), None)


@cache
def _fields(model: type[BaseModel]) -> dict[str, _Field]:
    fields = [
        _Field(info.alias or name, _reader_for(info.annotation), info.is_required(), _left_out_as(info.annotation))
        for name, info in model.model_fields.items()
    ]
    return {field.key: field for field in fields}


def _left_out_as(annotation: Any) -> tuple[str, ...]:
    if annotation is Any:  # `is: null` is a test for null
        return ()
    if annotation is str:  # in text, null is a word like any other
        return ("",)
    return ("", "null")


def _reader_for(annotation: Any) -> _Read:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        kinds = tuple(argument for argument in arguments if argument is not NoneType)
        if kinds == get_args(ToolNames):
            return ModelReader.read_names
        return _reader_for(kinds[0]) if len(kinds) == 1 else ModelReader.read_number_or_other
    if origin is Literal:
        return partial(ModelReader.read_choice, choices=arguments)
    if origin is list:
        return partial(ModelReader.read_list, read_item=_reader_for(arguments[0]), of_texts=arguments[0] is str)
    by_type = {
        str: ModelReader.read_text,
        bool: ModelReader.read_boolean,
        int: ModelReader.read_integer,
        dict: ModelReader.read_mapping,
        Any: ModelReader.read_anything,
    }
    return by_type.get(origin or annotation) or partial(ModelReader.read_model, model=annotation)
