"""Changes parts of a YAML text, and leaves every other character where it is."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from reviewer.basics.records import JsonObject
from reviewer.suites.edits import emit
from reviewer.suites.parsing.yaml_tree import Node

_REST_OF_LINE = re.compile(r"[^\r\n]*")
_LINE_END = re.compile(r"\r\n|\r|\n")
_DASH = re.compile(r" *-(?=\s)")
_BLOCK_HEADER = re.compile(r"([|>][0-9]?)[+-]?")
_SPACE = re.compile(r"\s*")
_COMMA = re.compile(r"(?:\s*,[ \t]*)?")


def line_end_of(text: str) -> str:
    return found[0] if (found := _LINE_END.search(text)) else "\n"


class Splicer:
    """Gathers changes, each given by nodes of the unchanged text. `compact` writes each new value on one line."""

    def __init__(self, text: str, compact: bool) -> None:
        self._text, self._compact = text, compact
        self._cuts: list[tuple[int, int, str]] = []

    def result(self) -> str:
        pieces, done, line_end = [], 0, line_end_of(self._text)
        for start, end, new in sorted(self._cuts, key=lambda cut: (cut[0], cut[0] < cut[1], -cut[1])):
            if start < end <= done:  # what it changes is gone already
                continue
            pieces += [self._text[done:start], new.replace("\n", line_end)]
            done = max(done, end)
        return "".join(pieces) + self._text[done:]

    def update(
        self, mapping: Node, old: JsonObject, new: JsonObject, removed: Collection[str], order: list[str]
    ) -> None:
        """Sets the keys in `new`. One that is not there yet goes where `order` has it."""
        pairs = mapping.pairs or []
        gone = [pair for key in removed if (pair := mapping.pair(key))]
        for place, (key_node, value_node) in enumerate(pairs):
            if (key_node, value_node) in gone:
                before = pairs[place - 1][1] if any(pair not in gone for pair in pairs[:place]) else None
                self._remove(mapping, key_node.start, value_node, before)
        for key in sorted(new, key=lambda key: order.index(key) if key in order else len(order)):
            if pair := mapping.pair(key):
                self._replace(mapping, key, pair, old.get(key), new[key])
                continue
            earlier = order[: order.index(key)] if key in order else order
            kept = [pair for name in earlier if (pair := mapping.pair(name)) and pair not in gone]
            self._insert(mapping, (kept or pairs)[-1], key, new[key])

    def append(self, listing: Node, key: str, values: Sequence[Any]) -> None:
        """To a list that has members."""
        last = (listing.items or [])[-1]
        if listing.style:
            self._cuts.append((last.end, last.end, "".join(f", {emit.inline(value)}" for value in values)))
            return
        column = self._column(self._dash(last))
        margin = f"{emit.separator(key)}\n{' ' * column}"
        self._add_lines(
            last, column, "".join(margin + emit.item(key, value, column, self._compact) for value in values)
        )

    def remove_item(self, listing: Node, place: int) -> None:
        items = listing.items or []
        start = items[place].start if listing.style else self._dash(items[place])
        self._remove(listing, start, items[place], items[place - 1] if place else None)

    def _replace(self, mapping: Node, key: str, pair: tuple[Node, Node], old: Any, new: Any) -> None:
        key_node, node = pair
        lists = node.items and not node.alias and isinstance(new, list) and len(node.items) == len(old or ())
        if lists and len(new) >= (len(old) if node.style else 1):
            self._replace_members(node, key, old, new)
            return
        written = emit.after_key(key, new, self._column(key_node.start), self._compact or bool(mapping.style))
        first, line_end, rest = written.partition("\n")
        end = self._end(node)
        # Comments stay with the key, whether they stood between it and the old value or after that.
        comments = self._text[key_node.end : node.start].partition(":")[2].rstrip()
        if node.style in ("|", ">"):
            comments += self._text[node.start : self._line_end(node.start)].lstrip("|>+-0123456789")
        if rest and not comments and node.line == key_node.line:
            comments, end = self._text[end : self._line_end(end)], self._line_end(end)
        self._cuts.append((key_node.end, end, f":{first}{_LINE_END.sub(chr(10), comments)}{line_end}{rest}"))

    def _replace_members(self, listing: Node, key: str, old: list[Any], new: list[Any]) -> None:
        """One by one, which keeps the comments between them."""
        members = list(zip(listing.items or [], map(emit.inline, old), strict=True))
        wanted = set(map(emit.inline, new))
        # Where the list gets shorter, the members that are no longer wanted go first.
        leaving = sorted(range(len(old)), key=lambda place: (members[place][1] in wanted, -place))[: -len(new)]
        for place in sorted(leaving, reverse=True):
            self.remove_item(listing, place)
            del members[place]
        for (member, was), now in zip(members, new, strict=False):
            if was != emit.inline(now):
                written = emit.item(key, now, self._column(member.start) - 2, self._compact or bool(listing.style))
                self._cuts.append((member.start, self._end(member), " " * member.blank + written.removeprefix("- ")))
        if len(new) > len(old):
            self.append(listing, key, new[len(old) :])

    def _insert(self, mapping: Node, after: tuple[Node, Node], key: str, value: Any) -> None:
        if mapping.style:
            self._cuts.append((after[1].end, after[1].end, f", {emit.pair(key, value, 0, compact=True)}"))
            return
        column = self._column(after[0].start)
        self._add_lines(after[1], column, f"\n{' ' * column}{emit.pair(key, value, column, self._compact)}")

    def _add_lines(self, after: Node, column: int, lines: str) -> None:
        """Below the node, and below any comments that are indented as part of it."""
        place = self._line_end(self._end(after))
        if own_comments := re.compile(rf"(?:[\r\n]+ {{{column + 1},}}#[^\r\n]*)+").match(self._text, place):
            place = own_comments.end()
        last = _last_leaf(after)
        if last.end == place == len(self._text) and (header := _BLOCK_HEADER.match(self._text, last.start)):
            # This block ends the file with no line end. One after it must not become part of its text.
            self._cuts.append((header.start(), header.end(), f"{header[1]}-"))
        self._cuts.append((place, place, lines))

    def _remove(self, parent: Node, start: int, last: Node, before: Node | None) -> None:
        end = self._end(last)
        if parent.style and before and "#" not in self._text[before.end : start]:
            start = before.end
        elif parent.style:
            end = _past(_COMMA, self._text, end)
        elif self._text[start - self._column(start) : start].strip():  # it shares its line with a dash
            end = _past(_SPACE, self._text, self._line_end(end))
        else:
            start, end = start - self._column(start), self._line_end(end)
            line_end = line_end_of(self._text)
            if end == len(self._text) or not self._text.endswith(line_end, 0, start):
                end = _past(_LINE_END, self._text, end)
            else:  # with the line end above, since a new line may be added at the one below
                spaced = parent.items and not self._compact and self._text.endswith(line_end * 2, 0, start)
                start -= len(line_end) * (2 if spaced else 1)
        self._cuts.append((start, end, ""))

    def _end(self, node: Node) -> int:
        """The parser takes a block of text to end after the blank lines below it."""
        last = _last_leaf(node)
        if last.style not in ("|", ">"):
            return last.end
        source = self._text[last.start : last.end]
        keeps_blank_lines = re.match(r"[|>][0-9]?\+", source)
        return last.start + len(re.sub(r"\r?\n *\Z", "", source) if keeps_blank_lines else source.rstrip())

    def _dash(self, member: Node) -> int:
        start = member.start - self._column(member.start)
        while start > 0 and not _DASH.match(self._text, start):
            start -= 1 + self._column(start - 1)
        return _past(_DASH, self._text, start) - 1

    def _column(self, place: int) -> int:
        line_start = self._text.rfind("\n", 0, place) + 1
        return place - max(line_start, self._text.rfind("\r", line_start, place) + 1)

    def _line_end(self, place: int) -> int:
        return _past(_REST_OF_LINE, self._text, place)


def _past(pattern: re.Pattern[str], text: str, place: int) -> int:
    return found.end() if (found := pattern.match(text, place)) else place


def _last_leaf(node: Node) -> Node:
    while not node.style and not node.alias and (node.items or node.pairs):
        node = node.items[-1] if node.items else (node.pairs or [])[-1][1]
    return node
