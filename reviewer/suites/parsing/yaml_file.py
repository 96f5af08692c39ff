"""One YAML file read as a model, with its mistakes and their lines."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic

from reviewer.basics.errors import Problem
from reviewer.basics.garbage_collector import no_collection
from reviewer.suites.parsing.model_reader import M, ModelReader
from reviewer.suites.parsing.untyped_values import LineMistake
from reviewer.suites.parsing.yaml_errors import BadYaml
from reviewer.suites.parsing.yaml_tree import Node, parse
from reviewer.suites.suite_files import shown
from reviewer.suites.validation.mistake import Mistake, Where

FORMAT = 1

# The latest reading of each file, so that a reload after an edit parses only what changed.
_latest: dict[Path, "YamlFile[Any]"] = {}


@dataclass
class YamlFile(Generic[M]):
    path: Path
    text: str
    value: M | None = None  # with mistakes, as much as could be read
    mistakes: list[LineMistake] = field(default_factory=list)
    unread: set[Where] = field(default_factory=set)  # the values that those mistakes kept from being read
    has_newer_format: bool = False

    def problems(self, further: Iterable[Mistake] = ()) -> list[Problem]:
        """Its own mistakes and these further ones, in the order of their lines."""
        mistakes = dict.fromkeys(self.mistakes + self._with_lines(self._apart_from_unread(further)))
        return [Problem(shown(self.path), *mistake) for mistake in sorted(mistakes, key=lambda each: each.line)]

    def line_of(self, where: Where) -> int:
        root = parse(self.text)
        return _line_of(root, where) if root else 1

    def _apart_from_unread(self, mistakes: Iterable[Mistake]) -> list[Mistake]:
        """A mistake in or around a value that could not be read would only repeat why it could not."""
        around_unread = {outer for where in self.unread for outer in _with_outer_places(where)}
        return [
            mistake
            for mistake in mistakes
            if mistake.where not in around_unread and self.unread.isdisjoint(_with_outer_places(mistake.where))
        ]

    def _with_lines(self, mistakes: list[Mistake]) -> list[LineMistake]:
        # Trees are large, and mistakes rare: parsing again costs less than keeping the tree.
        root = parse(self.text) if mistakes else None
        if root is None:
            return []
        return [LineMistake(_line_of(root, where), message) for where, message in mistakes]


def read_yaml(path: Path, text: str, model: type[M]) -> YamlFile[M]:
    file = _latest.get(path)
    if file is None or file.text != text:
        with no_collection():
            file = _latest[path] = _read(path, text, model)
    return file


def _read(path: Path, text: str, model: type[M]) -> YamlFile[M]:
    try:
        root = parse(text)
    except BadYaml as error:
        return YamlFile(path, text, mistakes=[LineMistake(error.line, error.message)])
    if root is None:
        needed = ", ".join(name for name, info in model.model_fields.items() if info.is_required())
        return YamlFile(path, text, mistakes=[LineMistake(1, f"This file is empty. It needs at least: {needed}.")])
    if "format" in model.model_fields and (too_new := _newer_format_mistake(root)):
        return YamlFile(path, text, mistakes=[too_new], has_newer_format=True)
    reader = ModelReader()
    value = reader.read_model(root, (), model)
    return YamlFile(path, text, value, reader.mistakes, reader.unread)


def _newer_format_mistake(root: Node) -> LineMistake | None:
    stated = root.value_of("format") or root
    if not stated.text or not stated.text.isdecimal() or float(stated.text) <= FORMAT:
        return None
    message = f"This suite is in format {stated.text}, newer than format {FORMAT}. Upgrade reviewer to open it."
    return LineMistake(stated.line, message)


def _with_outer_places(where: Where) -> list[Where]:
    return [where[:length] for length in range(len(where) + 1)]


def _line_of(node: Node, where: Where) -> int:
    """The line of that value, or of the nearest thing around it that is written down."""
    line = node.line
    for step in where:
        if isinstance(step, int) and node.items and step < len(node.items):
            node = node.items[step]
            line = node.line
        elif isinstance(step, str) and (pair := node.pair(step)):
            key, node = pair
            line = key.line
        else:
            break
    return line
