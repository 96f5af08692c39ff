"""YAML text as a tree of untyped nodes that know where they stand.

It is built from the parser's events, without recursion, because libyaml's own composer crashes on deep nesting.
"""

import re
from dataclasses import dataclass, replace
from typing import Any

import yaml

MAX_DEPTH = 64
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

_HINTS = {
    "nesting depth": f"Keep it within {MAX_DEPTH} levels.",
    "mapping values are not allowed": "Put quotes around text that holds a colon, and check the indentation.",
    "cannot start any token": "Put quotes around text that starts with @, ` or %.",
    "tab character": "Indent with spaces, not tabs.",
    "escape": "Use single quotes around text that holds a backslash.",
    "hexdecimal": "Use single quotes around text that holds a backslash.",
    "quoted scalar": "Close the quote.",
    "flow": "Close the bracket, and put quotes around text that holds any of , ? [ ] { }.",
}
# What pasting brings along. The parser's own words for these, often a line late, would not lead anyone to them.
_UNSEEN_CAUSES = {
    "```": "This line is a Markdown fence, not YAML. Remove it, and the one at the end.",
    " *\t": "This line is indented with a tab. Indent with spaces, not tabs.",
    r" *(-|[\w -]+:)?\xa0": "This line has a no-break space (U+00A0), as in text from a web page. Type a plain space.",
    "<<<<<<<|=======|>>>>>>>": "This line is left over from a merge conflict. Keep one side, and remove the markers.",
}


class BadYaml(Exception):
    def __init__(self, line: int, message: str) -> None:
        self.line, self.message = line, message


@dataclass(slots=True)
class Node:
    line: int
    start: int
    end: int
    text: str | None = None  # of a scalar
    items: list["Node"] | None = None  # of a list
    pairs: list[tuple["Node", "Node"]] | None = None  # of a mapping
    style: str = ""  # a scalar's quote or block sign; "flow" for brackets; "" for plain or indented
    alias: bool = False
    cut_short: bool = False  # in `order #12`, YAML takes the number for a comment

    @property
    def blank(self) -> bool:
        return self.text == "" and not self.style

    @property
    def null(self) -> bool:
        return self.text in ("", "null") and not self.style

    def pair(self, key: str) -> tuple["Node", "Node"] | None:
        return next((pair for pair in self.pairs or () if spelling(pair[0].text or "") == spelling(key)), None)


def spelling(word: str) -> str:
    """What is left of a key or a choice once letter case and the kind of separator are set aside."""
    return word.lower().replace("_", "").replace("-", "").replace(" ", "")


def parse(text: str) -> Node | None:
    """The file's one document, or None if it is empty."""
    if found := _UNPRINTABLE.search(text):
        code = f"{ord(found[0]):04X}"
        advice = f'Remove it, or write it as "\\u{code}" inside double quotes.'
        raise BadYaml(text.count("\n", 0, found.start()) + 1, f"YAML does not allow the character U+{code}. {advice}")
    masked = _ESCAPE.sub(lambda match: _HIDDEN if match[0] == "\\" else match[0], text)
    try:
        documents = [node for node in _build(masked, masked != text) if not node.blank]
    except yaml.MarkedYAMLError as error:
        raise _explain(error, text) from None
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        raise BadYaml(1, f"This is not valid YAML: {error}") from None
    if len(documents) > 1:
        raise BadYaml(documents[1].line, "A second document starts here, after ---. Give it a file of its own.")
    return documents[0] if documents else None


def _build(text: str, masked: bool) -> list[Node]:
    parser, numbers = _Parser(text), {match.start() for match in re.finditer(" #[0-9]", text)}
    siblings: list[Node] = []
    opened: list[tuple[Node, list[Node], str | None, int]] = []
    anchors: dict[str, tuple[Node, int, int]] = {}  # each with its size and its height
    size = aliased = 0
    while (event := parser.get_event()) is not None:
        kind, mark = type(event), event.start_mark
        if kind is yaml.ScalarEvent:
            node = Node(mark.line + 1, mark.index, event.end_mark.index, event.value, style=event.style or "")
            if node.end in numbers and not node.style:
                node.cut_short = True
            if masked and _HIDDEN in event.value:
                node.text = _unmask(event.value, node.style)
            if event.tag and _checked(event.tag, node) in _TEXT_TAGS:
                node.style = node.style or "!"
            size += (own := _VALUE_SIZE + len(event.value))
            if event.anchor:
                anchors[event.anchor] = node, own, 0
            siblings.append(node)
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            node = Node(mark.line + 1, mark.index, mark.index, style="flow" if event.flow_style else "")
            if event.tag:
                _checked(event.tag, node)
            _check_depth(len(opened) + 1, node.line)
            opened.append((node, siblings, event.anchor, size))
            siblings, size = [], size + _VALUE_SIZE
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            children = siblings
            node, siblings, anchor, size_before = opened.pop()
            # The parser's end of an indented block takes in the comments after it.
            node.end = event.end_mark.index if node.style or not children else children[-1].end
            if kind is yaml.MappingEndEvent:
                node.pairs = list(zip(children[::2], children[1::2], strict=True))
            else:
                node.items = children
            if anchor:
                anchors[anchor] = node, size - size_before, _height(node)
            siblings.append(node)
        elif kind is yaml.AliasEvent:
            if event.anchor not in anchors:
                raise BadYaml(mark.line + 1, "No anchor has this name. Put quotes around text that starts with *.")
            node, own, height = anchors[event.anchor]
            size, aliased = size + own, aliased + own
            if aliased > MAX_ALIASED:
                raise BadYaml(mark.line + 1, "The aliases in this file repeat too much. Write the values out.")
            _check_depth(len(opened) + height, mark.line + 1)
            siblings.append(replace(node, line=mark.line + 1, start=mark.index, end=event.end_mark.index, alias=True))
    return siblings


def _height(node: Node) -> int:
    children = node.items or [value for _, value in node.pairs or ()]
    return 0 if node.text is not None else 1 + max(map(_height, children), default=0)


def _check_depth(depth: int, line: int) -> None:
    if depth > MAX_DEPTH:
        raise BadYaml(line, f"This is nested more than {MAX_DEPTH} levels deep. Flatten it.")


def _checked(tag: str, node: Node) -> str:
    if tag not in _TAGS:
        raise BadYaml(
            node.line, "A suite is plain data and has no YAML tags. Put quotes around text that starts with !."
        )
    return tag


def _unmask(value: str, style: str) -> str:
    if style != '"':
        return value.replace(_HIDDEN, "\\")
    return _HIDDEN_ESCAPE.sub(
        lambda match: bytes.fromhex(match[3] or match[1] + match[2]).decode("utf-16-be", "surrogatepass"), value
    )


def _explain(error: yaml.MarkedYAMLError, text: str) -> BadYaml:
    what = " ".join(filter(None, [error.problem, error.context]))
    # What was left open is noticed far below the line that needs the fix.
    unclosed = any(words in what for words in ("flow", "quoted scalar", "simple key")) and "escape" not in what
    mark = (error.context_mark if unclosed else None) or error.problem_mark
    hint = next((hint for words, hint in _HINTS.items() if words in what), "Check the indentation and the quotes.")
    line = mark.line + 1 if mark else 1
    for number, source in list(enumerate(re.split("\r\n?|\n", text, maxsplit=line), 1))[max(line - 2, 0) : line]:
        for pattern, cause in _UNSEEN_CAUSES.items():
            if re.match(pattern, source):
                return BadYaml(number, cause)
    return BadYaml(line, f"This is not valid YAML: {what}. {hint}")
