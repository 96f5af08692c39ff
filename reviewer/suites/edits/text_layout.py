"""Places in a YAML text that its nodes do not give: columns, line ends, dashes. A place is a character's index."""

import re

from reviewer.suites.parsing.yaml_tree import Node

LINE_END = re.compile(r"\r\n|\r|\n")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_DASH = re.compile(r" *-(?=\s)")


def line_end_of(text: str) -> str:
    """The kind of line end that the text uses."""
    first = LINE_END.search(text)
    return first[0] if first else "\n"


def last_leaf(node: Node) -> Node:
    """The scalar, alias or bracketed value with which the node ends."""
    while not node.style and not node.alias:
        if node.items:
            node = node.items[-1]
        elif node.pairs:
            _, node = node.pairs[-1]
        else:
            break
    return node


class TextLayout:
    def __init__(self, text: str) -> None:
        self._text = text

    def start_of_line(self, place: int) -> int:
        after_newline = self._text.rfind("\n", 0, place) + 1
        return max(after_newline, self._text.rfind("\r", after_newline, place) + 1)

    def end_of_line(self, place: int) -> int:
        return self.skip(_REST_OF_LINE, place)

    def column(self, place: int) -> int:
        return place - self.start_of_line(place)

    def end_of(self, node: Node) -> int:
        """Unlike `node.end`, this is before the blank lines below a block of text."""
        last = last_leaf(node)
        if last.style not in ("|", ">"):
            return last.end
        source = self._text[last.start : last.end]
        keeps_blank_lines = re.match(r"[|>][0-9]?\+", source)
        return last.start + len(re.sub(r"\r?\n *\Z", "", source) if keeps_blank_lines else source.rstrip())

    def dash_of(self, member: Node) -> int:
        """The dash before a member of a list, which may be on a line above it."""
        start = self.start_of_line(member.start)
        while start > 0 and not _DASH.match(self._text, start):
            start = self.start_of_line(start - 1)
        return self.skip(_DASH, start) - 1

    def skip(self, pattern: re.Pattern[str], place: int) -> int:
        """The place after the pattern, if that is what comes next."""
        match = pattern.match(self._text, place)
        return match.end() if match else place
