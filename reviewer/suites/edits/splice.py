"""Changes parts of a YAML text, and leaves every other character where it is."""

import re
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from reviewer.basics.records import JsonObject
from reviewer.suites.edits import emit
from reviewer.suites.edits.text_layout import LINE_END, TextLayout, last_leaf, line_end_of
from reviewer.suites.parsing.yaml_tree import Node, Pair

_BLOCK_HEADER = re.compile(r"([|>][0-9]?)[+-]?")
_SPACE = re.compile(r"\s*")
_COMMA = re.compile(r"(?:\s*,[ \t]*)?")


class _Replacement(NamedTuple):
    start: int
    end: int
    text: str

    def order(self) -> tuple[int, bool, int]:
        """By place. Of those that start together, insertions come first, and then the longest."""
        return self.start, self.start < self.end, -self.end


class Splicer:
    """Gathers changes, each given by nodes of the unchanged text. `compact` writes each new value on one line.

    A list or mapping that has a `style` is written in brackets, and one that has none is indented.
    """

    def __init__(self, text: str, compact: bool) -> None:
        self._text, self._compact = text, compact
        self._layout = TextLayout(text)
        self._replacements: list[_Replacement] = []

    def result(self) -> str:
        pieces: list[str] = []
        done, line_end = 0, line_end_of(self._text)
        for start, end, new in sorted(self._replacements, key=_Replacement.order):
            if start < end <= done:  # what it changes is gone already
                continue
            pieces += [self._text[done:start], new.replace("\n", line_end)]
            done = max(done, end)
        return "".join(pieces) + self._text[done:]

    def update(
        self, mapping: Node, old: JsonObject, new: JsonObject, removed: Collection[str], order: list[str]
    ) -> None:
        """Sets the keys in `new`. One that is not there yet goes where `order`, a list of all keys, has it."""
        gone = list(filter(None, map(mapping.pair, removed)))
        self._remove_pairs(mapping, gone)
        for key in sorted(new, key=order.index):
            if pair := mapping.pair(key):
                self._replace_value(mapping, key, pair, old.get(key), new[key])
            else:
                earlier = filter(None, map(mapping.pair, order[: order.index(key)]))
                neighbours = [pair for pair in earlier if pair not in gone] or mapping.pairs or []
                self._insert_pair(mapping, neighbours[-1], key, new[key])

    def append(self, listing: Node, key: str, values: Sequence[Any]) -> None:
        """To a list that has members."""
        last = (listing.items or [])[-1]
        if listing.style:
            self._put(last.end, last.end, "".join(f", {emit.inline(value)}" for value in values))
            return
        column = self._layout.column(self._layout.dash_of(last))
        margin = f"{emit.separator(key)}\n{' ' * column}"
        self._add_lines(
            last, column, "".join(margin + emit.item(key, value, column, self._compact) for value in values)
        )

    def remove_item(self, listing: Node, place: int) -> None:
        items = listing.items or []
        start = items[place].start if listing.style else self._layout.dash_of(items[place])
        self._remove(listing, start, items[place], items[place - 1] if place else None)

    def _put(self, start: int, end: int, text: str) -> None:
        self._replacements.append(_Replacement(start, end, text))

    def _remove_pairs(self, mapping: Node, gone: list[Pair]) -> None:
        previous: Node | None = None  # the value before this pair, once any pair has been kept
        for key, value in mapping.pairs or ():
            if (key, value) in gone:
                self._remove(mapping, key.start, value, previous)
            if previous or (key, value) not in gone:
                previous = value

    def _replace_value(self, mapping: Node, key: str, pair: Pair, old: Any, new: Any) -> None:
        key_node, node = pair
        if _can_change_member_by_member(node, old, new):
            self._replace_members(node, key, old, new)
            return
        written = emit.after_key(key, new, self._layout.column(key_node.start), self._compact or bool(mapping.style))
        first_line, line_end, other_lines = written.partition("\n")
        end = self._layout.end_of(node)
        # Comments stay with the key, whether they stood between it and the old value or after that.
        comments = self._text[key_node.end : node.start].partition(":")[2].rstrip()
        if node.style in ("|", ">"):
            comments += self._text[node.start : self._layout.end_of_line(node.start)].lstrip("|>+-0123456789")
        if other_lines and not comments and node.line == key_node.line:
            comments, end = self._text[end : self._layout.end_of_line(end)], self._layout.end_of_line(end)
        comments = LINE_END.sub("\n", comments)
        self._put(key_node.end, end, f":{first_line}{comments}{line_end}{other_lines}")

    def _replace_members(self, listing: Node, key: str, old: list[Any], new: list[Any]) -> None:
        """One by one, which keeps the comments between them."""
        members = list(zip(listing.items or [], old, strict=True))
        for place in sorted(_places_to_drop(old, new), reverse=True):
            self.remove_item(listing, place)
            del members[place]
        for (member, was), now in zip(members, new, strict=False):
            if emit.inline(was) != emit.inline(now):
                written = emit.item(
                    key, now, self._layout.column(member.start) - 2, self._compact or bool(listing.style)
                )
                space = " " if member.blank else ""  # an empty member starts right after its dash
                self._put(member.start, self._layout.end_of(member), space + written.removeprefix("- "))
        if len(new) > len(old):
            self.append(listing, key, new[len(old) :])

    def _insert_pair(self, mapping: Node, after: Pair, key: str, value: Any) -> None:
        key_above, value_above = after
        if mapping.style:
            self._put(value_above.end, value_above.end, f", {emit.pair(key, value, 0, compact=True)}")
            return
        column = self._layout.column(key_above.start)
        self._add_lines(value_above, column, f"\n{' ' * column}{emit.pair(key, value, column, self._compact)}")

    def _add_lines(self, after: Node, column: int, lines: str) -> None:
        """Below the node, and below any comments that are indented as part of it."""
        place = self._layout.end_of_line(self._layout.end_of(after))
        if own_comments := re.compile(rf"(?:[\r\n]+ {{{column + 1},}}#[^\r\n]*)+").match(self._text, place):
            place = own_comments.end()
        last = last_leaf(after)
        if last.end == place == len(self._text) and (header := _BLOCK_HEADER.match(self._text, last.start)):
            # This block ends the file with no line end. One after it must not become part of its text.
            self._put(header.start(), header.end(), f"{header[1]}-")
        self._put(place, place, lines)

    def _remove(self, parent: Node, start: int, last: Node, previous: Node | None) -> None:
        """Removes a member of the parent, from `start` to the end of the node `last`, with what separates it."""
        end = self._layout.end_of(last)
        if parent.style:
            if previous and "#" not in self._text[previous.end : start]:
                self._put(previous.end, end, "")
            else:
                self._put(start, self._layout.skip(_COMMA, end), "")
            return
        line_start = self._layout.start_of_line(start)
        if self._text[line_start:start].strip():  # it shares its line with a dash
            self._put(start, self._layout.skip(_SPACE, self._layout.end_of_line(end)), "")
        else:
            self._remove_lines(
                line_start, self._layout.end_of_line(end), blank_above_too=bool(parent.items) and not self._compact
            )

    def _remove_lines(self, start: int, end: int, blank_above_too: bool) -> None:
        """Takes the line end above them where it can, since a new line may be added at the one below."""
        line_end = line_end_of(self._text)
        if end == len(self._text) or not self._text.endswith(line_end, 0, start):
            self._put(start, self._layout.skip(LINE_END, end), "")
        elif blank_above_too and self._text.endswith(line_end * 2, 0, start):
            self._put(start - 2 * len(line_end), end, "")
        else:
            self._put(start - len(line_end), end, "")


def _can_change_member_by_member(node: Node, old: Any, new: Any) -> bool:
    if not node.items or node.alias or not isinstance(new, list) or len(node.items) != len(old or ()):
        return False
    # A list in brackets is written anew if it gets shorter, and an indented one if it gets empty.
    return len(new) >= len(old) if node.style else bool(new)


def _places_to_drop(old: list[Any], new: list[Any]) -> list[int]:
    """Where a list gets shorter: first the members that are no longer wanted, and then the last ones."""
    wanted = set(map(emit.inline, new))
    places = sorted(range(len(old)), key=lambda place: (emit.inline(old[place]) in wanted, -place))
    return places[: max(len(old) - len(new), 0)]
