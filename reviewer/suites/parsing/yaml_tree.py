"""YAML text as a tree of untyped nodes that know where they stand.

It is built from the parser's events, without recursion, because libyaml's own composer crashes on deep nesting.
"""

import re
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import yaml

from reviewer.suites.parsing.yaml_errors import MAX_DEPTH, BadYaml, explain

MAX_ALIASED = 16_000_000  # characters that aliases may repeat; a value counts as at least _VALUE_SIZE
_VALUE_SIZE = 100

_Parser: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_TEXT_TAGS = ("!", "tag:yaml.org,2002:str")
_TAGS = {*_TEXT_TAGS, *(f"tag:yaml.org,2002:{name}" for name in ("map", "seq", "int", "float", "bool", "null"))}
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")

# libyaml refuses escaped surrogates, which is how JSON spells an emoji. Their backslash is hidden from it.
_HIDDEN = "\ufdd0"
_ESCAPE = re.compile(r"\\\\|\\(?=(?:u|U0000)[dD][89a-fA-F][0-9a-fA-F]{2})")
_HIDDEN_ESCAPE = re.compile(
    rf"{_HIDDEN}u(d[89ab]\w\w){_HIDDEN}u(d[c-f]\w\w)|{_HIDDEN}(?:u0000|u)(d[0-9a-f]{{3}})", re.I
)


@dataclass(slots=True)
class Node:
    line: int
    start: int  # in characters from the start of the text, like `end`
    end: int
    text: str | None = None  # of a scalar
    items: list["Node"] | None = None  # of a list
    pairs: list["Pair"] | None = None  # of a mapping
    style: str = ""  # a scalar's quote or block sign; "flow" for brackets; "" for plain or indented
    alias: bool = False
    cut_short: bool = False  # in `order #12`, YAML takes the number for a comment

    @property
    def blank(self) -> bool:
        return self.text == "" and not self.style

    def pair(self, key: str) -> "Pair | None":
        return next((pair for pair in self.pairs or () if spelling(pair[0].text or "") == spelling(key)), None)

    def value_of(self, key: str) -> "Node | None":
        pair = self.pair(key)
        return pair[1] if pair else None


Pair = tuple[Node, Node]  # a key and its value. A plain tuple, since a large suite has hundreds of thousands


def spelling(word: str) -> str:
    """What is left of a key or a choice once letter case and the kind of separator are set aside."""
    return word.lower().replace("_", "").replace("-", "").replace(" ", "")


def parse(text: str) -> Node | None:
    """The file's one document, or None if it is empty."""
    if unprintable := _UNPRINTABLE.search(text):
        code = f"{ord(unprintable[0]):04X}"
        advice = f'Remove it, or write it as "\\u{code}" inside double quotes.'
        line = text.count("\n", 0, unprintable.start()) + 1
        raise BadYaml(line, f"YAML does not allow the character U+{code}. {advice}")
    masked = _ESCAPE.sub(lambda match: _HIDDEN if match[0] == "\\" else match[0], text)
    try:
        documents = [node for node in _TreeBuilder(masked, masked != text).documents() if not node.blank]
    except yaml.MarkedYAMLError as error:
        raise explain(error, text) from None
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        raise BadYaml(1, f"This is not valid YAML: {error}") from None
    if len(documents) > 1:
        raise BadYaml(documents[1].line, "A second document starts here, after ---. Give it a file of its own.")
    return documents[0] if documents else None


class _Anchored(NamedTuple):
    node: Node
    size: int
    height: int


class _TreeBuilder:
    """`masked` says that the text has hidden backslashes, which are put back in each value."""

    def __init__(self, text: str, masked: bool) -> None:
        self._parser, self._masked = _Parser(text), masked
        self._number_comments = {match.start() for match in re.finditer(" #[0-9]", text)}
        self._siblings: list[Node] = []  # the children so far of the innermost open list or mapping
        # For each open list or mapping: its node, its own siblings, its anchor, and the size when it was opened.
        self._open: list[tuple[Node, list[Node], str | None, int]] = []
        self._anchors: dict[str, _Anchored] = {}
        self._size = 0  # of all values so far, with aliases written out
        self._aliased_size = 0

    def documents(self) -> list[Node]:
        for event in iter(self._parser.get_event, None):
            kind = type(event)
            if kind is yaml.ScalarEvent:
                self._add_scalar(event)
            elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
                self._open_collection(event)
            elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
                self._close_collection(event)
            elif kind is yaml.AliasEvent:
                self._add_alias(event)
        return self._siblings

    def _add_scalar(self, event: Any) -> None:
        mark, text, style = event.start_mark, event.value, event.style or ""
        node = Node(mark.line + 1, mark.index, event.end_mark.index, text, None, None, style)
        if not style and node.end in self._number_comments:
            node.cut_short = True
        if self._masked and _HIDDEN in text:
            node.text = _unmask(text, style)
        if event.tag:
            _apply_tag(event.tag, node)
        size = _VALUE_SIZE + len(text)
        self._size += size
        if event.anchor:
            self._anchors[event.anchor] = _Anchored(node, size, 0)
        self._siblings.append(node)

    def _open_collection(self, event: Any) -> None:
        mark = event.start_mark
        node = Node(mark.line + 1, mark.index, mark.index, style="flow" if event.flow_style else "")
        if event.tag:
            _apply_tag(event.tag, node)
        _check_depth(len(self._open) + 1, node.line)
        self._open.append((node, self._siblings, event.anchor, self._size))
        self._siblings = []
        self._size += _VALUE_SIZE

    def _close_collection(self, event: Any) -> None:
        children = self._siblings
        node, self._siblings, anchor, size_before = self._open.pop()
        # The parser's end of an indented block takes in the comments after it.
        node.end = event.end_mark.index if node.style or not children else children[-1].end
        if type(event) is yaml.MappingEndEvent:
            node.pairs = list(zip(children[::2], children[1::2], strict=True))
        else:
            node.items = children
        if anchor:
            self._anchors[anchor] = _Anchored(node, self._size - size_before, _height(node))
        self._siblings.append(node)

    def _add_alias(self, event: Any) -> None:
        line = event.start_mark.line + 1
        if event.anchor not in self._anchors:
            raise BadYaml(line, "No anchor has this name. Put quotes around text that starts with *.")
        anchored = self._anchors[event.anchor]
        self._size += anchored.size
        self._aliased_size += anchored.size
        if self._aliased_size > MAX_ALIASED:
            raise BadYaml(line, "The aliases in this file repeat too much. Write the values out.")
        _check_depth(len(self._open) + anchored.height, line)
        start, end = event.start_mark.index, event.end_mark.index
        self._siblings.append(replace(anchored.node, line=line, start=start, end=end, alias=True))


def _height(node: Node) -> int:
    children = node.items or [value for _, value in node.pairs or ()]
    return 0 if node.text is not None else 1 + max(map(_height, children), default=0)


def _check_depth(depth: int, line: int) -> None:
    if depth > MAX_DEPTH:
        raise BadYaml(line, f"This is nested more than {MAX_DEPTH} levels deep. Flatten it.")


def _apply_tag(tag: str, node: Node) -> None:
    """A tag that says "this is text" works like quotes. YAML's other plain tags change nothing."""
    if tag not in _TAGS:
        advice = "Put quotes around text that starts with !."
        raise BadYaml(node.line, f"A suite is plain data and has no YAML tags. {advice}")
    if tag in _TEXT_TAGS and node.text is not None and not node.style:
        node.style = "!"


def _unmask(value: str, style: str) -> str:
    if style != '"':
        return value.replace(_HIDDEN, "\\")
    return _HIDDEN_ESCAPE.sub(
        lambda match: bytes.fromhex(match[3] or match[1] + match[2]).decode("utf-16-be", "surrogatepass"), value
    )
