"""The pane beside the transcript: the profile after a turn."""

from collections.abc import Iterator
from typing import NamedTuple

from reviewer.basics.text import count, one_line
from reviewer.model.checking.values import is_empty
from reviewer.presentation.profile_lines import ProfileLine, profile_before, profile_lines
from reviewer.tui.drawing.links import KeyClicked
from reviewer.tui.drawing.pieces import Block, Piece, block
from reviewer.tui.panes.conversation.conversation_view import ConversationView

LOOK_HERE = "look here"  # the anchor of the blocks that the pane scrolls to
_CHANGE_STYLES = {" ": "", "+": "kept", "~": "caution", "-": "broken"}


class ProfileContents(NamedTuple):
    title: str
    blocks: list[Block]
    subtitle: str = ""


class _Row(NamedTuple):
    line: ProfileLine
    tested: bool  # the rule looks at it
    at_fault: bool  # a check failed on it


def profile_contents(view: ConversationView) -> ProfileContents:
    turn = f"turn {view.turn} of {view.last_turn}" if view.last_turn > 1 else f"turn {view.turn}"
    if view.profile is not None:
        when = "after" if view.turn <= len(view.turns) else "arriving in"
        title = f"Profile · {when} {turn}" if view.last_turn > 1 or view.live else "Profile that the agent filled in"
        return ProfileContents(title, list(_profile(view, view.profile)), _subtitle(view))
    before = profile_before(view.messages, view.turns, view.turn)
    if before is None:
        nothing = "The agent gave none." if view.run else "The agent fills this in."
        return ProfileContents("Profile", [block(Piece(nothing, "dim"))])
    return ProfileContents(f"Profile · before {turn}", list(_profile(view, profile_lines(before, before))))


def _subtitle(view: ConversationView) -> str:
    """What the marks mean, or else how to see the profile of another turn."""
    marks = []
    if any(path.startswith("profile.") for path in view.looks_at):
        marks.append("▸ tested" if view.compact else "▸ the rule is about this")
    if any(view.sources.values()):
        marks.append("← source" if view.compact else "← its likely source")
    return " · ".join(marks) or ("[ and ] change turn" if view.last_turn > 1 and not view.live else "")


def _profile(view: ConversationView, lines: list[ProfileLine]) -> Iterator[Block]:
    failed_paths = {failure.path for failure in view.failures if failure.turn == view.turn}
    rule_names_fields = any(path.startswith("profile.") for path in view.looks_at)
    folded = 0
    for place, line in enumerate(lines):
        row = _row(view, line, failed_paths)
        if not _is_folded(view, row):
            anchor = LOOK_HERE if _comes_first(row, bool(failed_paths), rule_names_fields) else None
            pieces = [*_row_pieces(row, rule_names_fields), *_source_hint(view, place)]
            yield _indented(row, pieces, view.compact)._replace(anchor=anchor)
        elif line.depth > 0:  # the outer braces are no fields
            folded += 1
    if folded:
        note = f"{count(folded, 'empty field')} · {view.fold_key} unfolds"
        yield block(Piece(note, "dim"), indent=2, link=KeyClicked.link(view.fold_key))


def _row(view: ConversationView, line: ProfileLine, failed_paths: set[str | None]) -> _Row:
    tested = any(f"{line.path}.".startswith(f"{path}.") for path in view.looks_at if path != "profile")
    return _Row(line, tested, at_fault=bool(line.key) and line.path in failed_paths)


def _is_folded(view: ConversationView, row: _Row) -> bool:
    """A small screen spends its rows on what changed or is being tested."""
    if view.unfolded or view.literal or not view.compact:
        return False
    if row.line.depth == 0:
        return True
    return _is_still_empty(row.line) and not (row.tested or row.at_fault or view.live)


def _is_still_empty(line: ProfileLine) -> bool:
    opens_a_block = line.text[-1:] in "[{"
    return line.mark == " " and bool(line.key) and not opens_a_block and is_empty(line.value)


def _comes_first(row: _Row, any_check_failed: bool, rule_names_fields: bool) -> bool:
    """The pane scrolls to a failed check, else to what the rule looks at, else to what changed."""
    if any_check_failed:
        return row.at_fault
    return row.tested or (not rule_names_fields and row.line.mark != " ")


def _row_pieces(row: _Row, rule_names_fields: bool) -> list[Piece]:
    line = row.line
    plain = "dim" if rule_names_fields and not row.tested else ""
    pieces = [Piece(line.key, "bold" if row.tested else plain), Piece(line.text, _CHANGE_STYLES[line.mark] or plain)]
    if line.was:
        pieces.append(Piece(f" was\u00a0{line.was}", "dim"))
    if row.at_fault:
        pieces.append(Piece(" ✗\u00a0fails\u00a0a\u00a0check", "broken bold"))
    return pieces


def _indented(row: _Row, pieces: list[Piece], compact: bool) -> Block:
    line = row.line
    indent = "  " * (max(line.depth - 1, 0) if compact else line.depth)
    pointer = "▸" if row.tested and line.key else " "
    lead = Piece(f"{line.mark}{pointer}{indent}", f"{_CHANGE_STYLES[line.mark]} bold")
    return Block(tuple(pieces), lead, hang=Piece(f"    {indent}"))


def _source_hint(view: ConversationView, place: int) -> list[Piece]:
    if place not in view.sources:
        return []
    if not view.sources[place]:
        return [Piece(" " + "← not in the human's words".replace(" ", "\u00a0"), "caution")]
    latest = view.sources[place][-1]
    start, end = latest.span
    return [Piece(" ←\u00a0", "dim"), Piece(one_line(view.entries[latest.entry].text[start:end], 24), "found")]
