"""One YAML file read as a model, with its mistakes and their lines."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic

from reviewer.basics.errors import Problem
from reviewer.basics.garbage_collector import no_collection
from reviewer.suites.parsing.binding import Binder, M
from reviewer.suites.parsing.yaml_tree import BadYaml, Node, parse
from reviewer.suites.suite_files import shown
from reviewer.suites.validation.mistake_wording import Mistake, Where

FORMAT = 1

# The latest reading of each file, so that a reload after an edit parses only what changed.
_latest: dict[Path, "Document[Any]"] = {}


@dataclass
class Document(Generic[M]):
    path: Path
    text: str
    value: M | None = None  # with mistakes, as much as could be read
    mistakes: list[tuple[int, str]] = field(default_factory=list)
    unread: set[Where] = field(default_factory=set)

    def problems(self, further: Iterable[Mistake] = ()) -> list[Problem]:
        """Its own mistakes and these further ones, less any that only follow from a value that could not be read."""
        around = {where[:length] for where in self.unread for length in range(len(where))}
        fresh = [
            (where, message)
            for where, message in further
            if where not in around and not any(where[:length] in self.unread for length in range(len(where) + 1))
        ]
        # Trees are large, and mistakes rare: parsing again costs less than keeping them.
        root = parse(self.text) if fresh else None
        found = self.mistakes + [(line_of(root, where), message) for where, message in fresh if root]
        return [Problem(shown(self.path), *mistake) for mistake in sorted(dict.fromkeys(found), key=lambda m: m[0])]


def read_document(path: Path, text: str, model: type[M]) -> Document[M]:
    document = _latest.get(path)
    if document is None or document.text != text:
        with no_collection():
            document = _latest[path] = _read(path, text, model)
    return document


def line_of(node: Node, where: Where) -> int:
    """The line of that value, or of the nearest thing around it that is written down."""
    line = node.line
    for step in where:
        if isinstance(step, int) and step < len(node.items or ()) and node.items:
            node = node.items[step]
            line = node.line
        elif isinstance(step, str) and (pair := node.pair(step)):
            line, node = pair[0].line, pair[1]
        else:
            break
    return line


def _read(path: Path, text: str, model: type[M]) -> Document[M]:
    try:
        root = parse(text)
    except BadYaml as error:
        return Document(path, text, mistakes=[(error.line, error.message)])
    if root is None:
        needed = ", ".join(name for name, info in model.model_fields.items() if info.is_required())
        return Document(path, text, mistakes=[(1, f"This file is empty. It needs at least: {needed}.")])
    _, stated = root.pair("format") or (root, root)
    if "format" in model.model_fields and (stated.text or "").isdecimal() and float(stated.text or 0) > FORMAT:
        message = f"This suite is in format {stated.text}, newer than format {FORMAT}. Upgrade reviewer to open it."
        return Document(path, text, mistakes=[(stated.line, message)], unread={("format",)})
    binder = Binder()
    value = binder.model(root, (), model)
    return Document(path, text, value, binder.mistakes, binder.unread)
