"""A tool call with its result: one line, or all of both once it is unfolded."""

from reviewer.presentation.call_gist import arguments_gist, result_gist
from reviewer.tui.drawing.pieces import Block, Piece, block
from reviewer.tui.panes.clicks import FoldClicked
from reviewer.tui.panes.conversation.conversation_view import ConversationView
from reviewer.tui.panes.conversation.entry_marks import fault_mark, hidden_matches, marked_text, placed
from reviewer.tui.panes.conversation.shown_entries import TOOL_NAME
from reviewer.tui.widgets.text_pane import CURSOR

_ARROW = Piece(" → ", "dim")
_UNRECORDED = Piece("no recorded result", "caution bold")


def call_blocks(view: ConversationView, place: int) -> list[Block]:
    """`place` is that of a call, or of a result that follows no call."""
    is_call = view.entries[place].speaker == "call"
    call, result = (place, view.results.get(place)) if is_call else (None, place)
    if view.is_unfolded(place):
        return _unfolded(view, place, call, result)
    places = view.folded_with(place)
    pieces = _heading(view, place, "▸")
    found = hidden_matches(view, *places)
    if found.text:
        pieces[-1:-1] = [found, Piece(" in ", "dim")]
    if call is not None:
        reasons = " ".join(fault.why for fault in view.faults) if fault_mark(view, call) else ""
        pieces.append(Piece(f"({arguments_gist(view.entries[call].text, reasons)})"))
    line = Block(tuple(pieces), beside=_outcome(view, call, result), link=FoldClicked.link(place))
    return placed(view, view.target.entry if view.target and view.target.entry in places else place, line)


def _heading(view: ConversationView, place: int, symbol: str) -> list[Piece]:
    entry, places = view.entries[place], view.folded_with(place)
    name = entry.tool if entry.speaker == "call" else f"result of {entry.tool or 'a tool'}"
    chosen = view.spot is not None and view.spot.entry in places and view.spot.words in (None, TOOL_NAME)
    style = "match" if TOOL_NAME in view.matches.get(place, ()) else "live bold"
    return [*fault_mark(view, *places), Piece(f"{symbol} ", "live"), Piece(name, CURSOR if chosen else style)]


def _outcome(view: ConversationView, call: int | None, result: int | None) -> tuple[Piece, ...]:
    if _is_unrecorded(view, call):
        return _ARROW, _UNRECORDED
    if result is None:
        return ()
    entry = view.entries[result]
    arguments = "" if call is None else view.entries[call].text
    text, is_error = result_gist(entry.text, arguments, view.earlier_results.get(result, ""))
    if is_error or view.messages[entry.message].get("is_error"):
        return _ARROW, Piece(f"! {text}", "broken bold")
    return _ARROW, Piece(text, "dim")


def _is_unrecorded(view: ConversationView, call: int | None) -> bool:
    unrecorded = view.details.get("unrecorded_calls")
    return call is not None and isinstance(unrecorded, list) and view.entries[call].call_id in unrecorded


def _unfolded(view: ConversationView, place: int, call: int | None, result: int | None) -> list[Block]:
    link = FoldClicked.link(place)
    heading = block(*_heading(view, place, "▾"), link=link)
    blocks = placed(view, place, heading, _data(view, place))
    if call is not None and _is_unrecorded(view, call):
        blocks.append(block(Piece("← ", "live"), _UNRECORDED, indent=2, link=link))
    if call is not None and result is not None:
        label = block(Piece(f"← result {view.entries[result].tool}", "live"), indent=2, link=link)
        blocks += placed(view, result, label, _data(view, result))
    return blocks


def _data(view: ConversationView, place: int) -> Block:
    return block(*marked_text(view, place) or [Piece("(empty)", "dim")], indent=4)
