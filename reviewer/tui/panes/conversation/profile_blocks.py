"""The pane beside the transcript: the profile after a turn or, for an agent with none, its tool calls so far."""

from collections.abc import Iterator

from reviewer.basics.text import count, one_line
from reviewer.model.checking.values import is_empty
from reviewer.presentation.profile_lines import ProfileLine, profile_before, profile_lines
from reviewer.tui.drawing.pieces import Block, Piece, block
from reviewer.tui.panes.conversation.conversation_view import ConversationView

CHANGE = "what matters most"  # the anchor to scroll to
_STYLES = {" ": "", "+": "kept", "~": "caution", "-": "broken"}


def profile_pane(scene: ConversationView) -> tuple[str, str, list[Block]]:
    """Its top title, its bottom title and its contents."""
    of = f" of {scene.last_turn}" if scene.last_turn > 1 else ""
    if not scene.has_profile:
        return (
            f"Tool calls · up to turn {scene.turn}{of}",
            "",
            list(_calls(scene)) or [block(Piece("None so far.", "dim"))],
        )
    if scene.profile is not None:
        when = "after" if scene.turn <= len(scene.turns) else "arriving in"
        hint = "← is only a hint" if scene.hints else "[ ] turns" if of and not scene.live else ""
        return f"Profile · {when} turn {scene.turn}{of}", hint, list(_profile(scene, scene.profile))
    before = profile_before(scene.messages, scene.turns, scene.turn)
    if before is None:
        return "Profile", "", [block(Piece("Nothing yet." if scene.live else "The agent gave none.", "dim"))]
    return f"Profile · before turn {scene.turn}{of}", "", list(_profile(scene, profile_lines(before, before)))


def _profile(scene: ConversationView, lines: list[ProfileLine]) -> Iterator[Block]:
    failed = {failure.path for failure in scene.failures if failure.turn == scene.turn}
    focused = any(path.startswith("profile.") for path in scene.looks_at)
    folded = 0
    for place, line in enumerate(lines):
        matters = any(f"{line.path}.".startswith(f"{path}.") for path in scene.looks_at if path != "profile")
        at_fault = bool(line.key) and line.path in failed
        if scene.compact and not scene.unfolded:
            # A small screen spends its rows on what changed or is being tested.
            idle = line.mark == " " and line.key and line.text[-1:] not in "[{" and is_empty(line.value)
            if line.depth == 0 or (idle and not matters and not at_fault and not scene.live):
                folded += line.depth > 0
                continue
        key_style = "bold" if matters else "dim" if focused else ""
        pieces = [Piece(line.key, key_style), Piece(line.text, _STYLES[line.mark] or key_style.replace("bold", ""))]
        pieces += [Piece(f" was\u00a0{line.was}", "dim")] if line.was else []
        pieces += [Piece(" ✗\u00a0check", "broken bold")] if at_fault else []
        pieces += _hint(scene, place) if lines is scene.profile else []
        indent = "  " * max(line.depth - scene.compact, 0)
        lead = Piece(f"{line.mark}{'▸' if matters and line.key else ' '}{indent}", f"{_STYLES[line.mark]} bold")
        anchor = CHANGE if at_fault or (not failed and (matters or (not focused and line.mark != " "))) else None
        yield Block(tuple(pieces), lead, Piece(f"    {indent}"), anchor=anchor)
    if folded:
        said = f"{count(folded, 'more field')} empty · {scene.fold_key} unfolds"
        yield block(Piece(said, "dim"), indent=2, link=scene.fold_key)


def _hint(scene: ConversationView, place: int) -> list[Piece]:
    if place not in scene.hints:
        return []
    if not scene.hints[place]:
        return [Piece(" " + "← not in the human's words".replace(" ", "\u00a0"), "caution")]
    index, (start, end) = scene.hints[place][-1]
    return [Piece(" ←\u00a0", "dim"), Piece(one_line(scene.entries[index].text[start:end], 24), "found")]


def _calls(scene: ConversationView) -> Iterator[Block]:
    calls = [(entry.turn, entry.tool, entry.text) for entry in scene.entries if entry.speaker == "call"]
    if scene.arriving is not None:
        # Half of an argument would read as a value. The transcript shows it arriving, behind a caret.
        calls += [(scene.last_turn, name, "arriving…") for name, _ in scene.arriving.calls]
    shown = scene.turn
    for turn, name, arguments in calls:
        if turn <= shown:
            lead = Piece("+ ", "kept bold") if turn == shown else Piece("  ")
            heading = (Piece(name, "live bold"), Piece(f" turn {turn}", "dim"))
            yield Block(heading, lead, Piece("  "), ("turn", turn), CHANGE if turn == shown else None)
            yield block(one_line(arguments, 600), indent=4)
        else:
            yield block(Piece(f"{name} comes in turn {turn}", "dim"), indent=2, link=("turn", turn))
