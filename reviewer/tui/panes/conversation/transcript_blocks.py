"""The transcript: every word as it was said, with what deserves the eye marked."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from reviewer.basics.text import count, percent
from reviewer.model.live_run import Arriving
from reviewer.model.transcript import Entry, entries
from reviewer.presentation.differences import differences
from reviewer.presentation.hints import Span
from reviewer.review.faults import Spot
from reviewer.tui.drawing.links import KeyClicked
from reviewer.tui.drawing.pieces import GAP, Block, Piece, block, highlighted, joined
from reviewer.tui.panes.clicks import TurnClicked
from reviewer.tui.panes.conversation.conversation_view import ConversationView
from reviewer.tui.panes.conversation.fault_marks import with_faults

RepliesByTurn = dict[int, str]


class _Fold(NamedTuple):
    above: int  # characters
    shown: int


class _MarkedEntry(NamedTuple):
    entry: Entry
    sources: list[Span]  # the stretches that values in the profile came from
    faults: list[Spot]
    opens_here: bool


_LABELS = {"system": "System prompt", "human": "Human", "agent": "Agent", "reasoning": "Reasoning"}
_LABEL_STYLES = {"human": "human bold", "call": "live bold", "result": "live"}
_FOLDS = {"system": _Fold(200, 0), "reasoning": _Fold(600, 240), "result": _Fold(800, 320)}
_CARET = Piece("▌", "live")


def transcript_blocks(view: ConversationView) -> list[Block]:
    """Each block's anchor is the number of its turn. The system prompt is turn 0."""
    by_turn = _entries_by_turn(view)
    group = {numbers: _replies(entries(run.messages, run.turns)) for numbers, run in view.group.items()}
    shown, last = view.turn, view.last_turn
    blocks: list[Block] = []
    for turn in range(last + 1):
        of_turn = list(_turn(view, turn, by_turn[turn], group))
        if turn == last:
            of_turn += _ending(view)
        if of_turn and blocks:
            blocks += _gap(view)
        margin = "▎" if turn == shown else " "
        blocks += _tied_to_turn(of_turn, turn, Piece(margin if last > 1 else "", "human"))
    return blocks


def _entries_by_turn(view: ConversationView) -> defaultdict[int, list[_MarkedEntry]]:
    spans: defaultdict[int, list[Span]] = defaultdict(list)
    for sources in view.sources.values():
        for source in sources:
            spans[source.entry].append(source.span)
    by_turn: defaultdict[int, list[_MarkedEntry]] = defaultdict(list)
    for index, entry in enumerate(view.entries):
        is_prompt = entry.speaker == "system" and entry.turn == 1
        faults = [spot for spot in view.at_fault if spot.entry == index]
        opens_here = view.opening is not None and view.opening.entry == index
        by_turn[0 if is_prompt else entry.turn].append(_MarkedEntry(entry, spans[index], faults, opens_here))
    return by_turn


def _tied_to_turn(blocks: list[Block], turn: int, margin: Piece) -> list[Block]:
    link = TurnClicked.link(turn) if turn else None
    return [
        each._replace(lead=margin, hang=margin, anchor=each.anchor or turn, link=each.link or link) for each in blocks
    ]


def _gap(view: ConversationView) -> list[Block]:
    return [] if view.compact else [GAP]


def _turn(
    view: ConversationView, turn: int, marked: list[_MarkedEntry], group: dict[str, RepliesByTurn]
) -> Iterator[Block]:
    """This run's entries, and then each different reply that its group gave."""
    own_reply = _replies(each.entry for each in marked).get(turn, "")
    runs_by_reply = _runs_by_reply(own_reply, turn, group)
    differing = dict(zip(runs_by_reply, differences(list(runs_by_reply)), strict=True))
    own_runs = runs_by_reply.pop(own_reply)
    who = f"run {own_runs}" if runs_by_reply else ""
    yield from _own_entries(view, turn, marked, who, {own_reply: differing[own_reply]})
    for reply, runs in runs_by_reply.items():
        yield from _gap(view)
        yield block(Piece(f"Run {runs} said instead", "agent"))
        yield _reply(view, turn, reply, differing[reply])


def _runs_by_reply(own_reply: str, turn: int, group: dict[str, RepliesByTurn]) -> dict[str, str]:
    """The numbers of the runs that gave each reply. This run's reply comes first."""
    runs: dict[str, list[str]] = {own_reply: []}
    for numbers, replies in group.items():
        runs.setdefault(replies.get(turn, ""), []).append(numbers)
    return {reply: ", ".join(numbers) for reply, numbers in runs.items()}


def _own_entries(
    view: ConversationView, turn: int, marked: list[_MarkedEntry], who: str, differing: dict[str, list[Span]]
) -> Iterator[Block]:
    last_answer = max((place for place, each in enumerate(marked) if each.entry.speaker == "agent"), default=None)
    for place, each in enumerate(marked):
        entry = each.entry
        if place and entry.speaker != "result":
            yield from _gap(view)
        if entry.speaker == "agent":
            heading = _agent_heading(view, who, _facts(view, turn) if place == last_answer else [])
            blocks = [heading, _reply(view, turn, entry.text, differing.get(entry.text, []))]
        else:
            blocks = list(_other_entry(view, each))
        yield from with_faults(blocks, entry.text, each.faults, each.opens_here)


def _replies(said: Iterable[Entry]) -> RepliesByTurn:
    """All that the agent said in answer to the last human message of each turn."""
    replies: dict[int, list[str]] = {}
    for entry in said:
        if entry.speaker == "human":
            replies[entry.turn] = []
        elif entry.speaker == "agent":
            replies.setdefault(entry.turn, []).append(entry.text)
    return {turn: "\n".join(texts) for turn, texts in replies.items()}


def _agent_heading(view: ConversationView, who: str, facts: list[Piece]) -> Block:
    if who and view.compact:
        facts = facts[:1]
    return block(*joined([Piece("Agent", "agent bold"), Piece(who, "dim"), *facts]))


def _reply(view: ConversationView, turn: int, text: str, differing: list[Span]) -> Block:
    pieces = highlighted(text, differing, "differs") if text.strip() else (Piece("(no words)", "dim"),)
    return Block(pieces, must_read=(view.run.rule, view.run.case, turn, text) if view.run else None)


def _facts(view: ConversationView, number: int) -> list[Piece]:
    """The route and the confidence of a turn."""
    if number > len(view.turns):
        return [Piece("raw text", "caution")] if view.run and view.run.error else []
    turn = view.turns[number - 1]
    handed_over = Piece("→ a person" if view.compact else "→ goes to a person", "caution bold")
    route = {"agent": Piece("stays", "dim"), "person": handed_over, None: Piece("")}
    source = f" {turn.confidence_from}" if turn.confidence_from else ""
    confidence = "" if turn.confidence is None else percent(turn.confidence) + source
    return [route[turn.route], Piece(confidence, "dim")]


def _other_entry(view: ConversationView, marked: _MarkedEntry) -> Iterator[Block]:
    """Anything but the agent's words."""
    entry = marked.entry
    label, fold = _label(entry), _FOLDS.get(entry.speaker)
    if fold and len(entry.text) > fold.above and not (view.unfolded or marked.faults):
        yield from _folded(view, label, entry.text, fold)
        return
    turn = f"turn {entry.turn}" if entry.speaker == "human" and view.last_turn > 1 else ""
    yield block(*joined([label, Piece(turn, "dim")]))
    yield Block(highlighted(entry.text, marked.sources, "found", "dim" if fold else ""))


def _label(entry: Entry) -> Piece:
    direction = "→ calls" if entry.speaker == "call" else "← result"
    return Piece(_LABELS.get(entry.speaker, f"{direction} {entry.tool}"), _LABEL_STYLES.get(entry.speaker, "dim"))


def _folded(view: ConversationView, label: Piece, text: str, fold: _Fold) -> Iterator[Block]:
    size = "" if view.compact else count(len(text), "character")
    link = KeyClicked.link(view.fold_key)
    yield block(*joined([label, Piece(size, "dim"), Piece(f"{view.fold_key} unfolds", "dim")]), link=link)
    if fold.shown:
        yield block(Piece(text[: fold.shown] + "…", "dim"), link=link)


def _ending(view: ConversationView) -> Iterator[Block]:
    """What follows the last whole message: the answer that is arriving, or why there is none."""
    if view.arriving is not None:
        yield from _arriving(view, view.arriving)
    if view.waiting:
        yield block(Piece(view.waiting, "caution"))
    elif view.awaits_answer:
        yield from _gap(view)
        yield block(Piece("Waiting for the agent…", "dim"))
    if view.run is not None and view.run.error:
        heading = "Failed: nothing to judge" if view.run.status == "failed" else "No valid turn"
        yield from _section(view, Piece(heading, "caution bold"), view.run.error)


def _arriving(view: ConversationView, arriving: Arriving) -> Iterator[Block]:
    if arriving.reasoning:
        yield from _section(view, Piece("Reasoning", "dim"), Piece("".join(arriving.reasoning), "dim"))
    if view.so_far.reply or not arriving.calls:
        yield from _section(view, Piece("Agent", "agent bold"), view.so_far.reply, _CARET)
    for name, arguments in arriving.calls:
        yield from _section(view, Piece(f"→ calls {name}", "live bold"), "".join(arguments), _CARET)


def _section(view: ConversationView, heading: Piece, *body: str | Piece) -> list[Block]:
    return [*_gap(view), block(heading), block(*body)]
