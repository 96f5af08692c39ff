"""The transcript: every word as it was said, with what deserves the eye marked."""

from collections.abc import Iterable, Iterator

from reviewer.basics.text import count, percent
from reviewer.model.transcript import Entry, entries
from reviewer.presentation.differences import differences
from reviewer.presentation.hints import Span
from reviewer.tui.drawing.pieces import Block, Piece, highlighted, joined
from reviewer.tui.panes.conversation.conversation_view import ConversationView

_LABELS = {"system": "System prompt", "human": "Human", "agent": "Agent", "reasoning": "Reasoning"}
_FOLDS = {"system": (200, 0), "reasoning": (600, 240), "result": (800, 320)}  # longer than this, and how much shows
_CARET = Piece("▌", "live")


def transcript_blocks(scene: ConversationView) -> list[Block]:
    by_turn: dict[int, list[tuple[int, Entry]]] = {}
    for index, entry in enumerate(scene.entries):
        by_turn.setdefault(0 if entry.speaker == "system" and entry.turn == 1 else entry.turn, []).append(
            (index, entry)
        )
    found: dict[int, list[Span]] = {}
    for index, span in (pair for pairs in scene.hints.values() for pair in pairs):
        found.setdefault(index, []).append(span)
    others = {who: _replies(entries(run.messages, run.turns)) for who, run in scene.group.items()}
    blocks: list[Block] = []
    shown, last = scene.turn, scene.last_turn
    for turn in range(last + 1):
        said = list(_turn(scene, turn, by_turn.get(turn, []), found, others))
        if turn == last:
            said += _ending(scene)
        if said and not scene.compact and blocks:
            blocks.append(Block())
        margin = Piece("" if last == 1 else "▎" if turn == shown else " ", "human")
        link = ("turn", turn) if turn else None
        blocks += [b._replace(lead=margin, hang=margin, anchor=turn, link=b.link or link) for b in said]
    return blocks


def _turn(
    scene: ConversationView,
    turn: int,
    said: list[tuple[int, Entry]],
    found: dict[int, list[Span]],
    others: dict[str, dict[int, str]],
) -> Iterator[Block]:
    own = _replies(entry for _, entry in said).get(turn, "")
    speakers: dict[str, list[str]] = {own: []}
    for who, replies in others.items():
        speakers.setdefault(replies.get(turn, ""), []).append(who)
    differing = differences(list(speakers))
    answer = next((index for index, entry in reversed(said) if entry.speaker == "agent"), None)
    for place, (index, entry) in enumerate(said):
        if place and not scene.compact and entry.speaker != "result":
            yield Block()
        if entry.speaker != "agent":
            yield from _entry(entry, found.get(index, []), scene)
            continue
        who = f"run {', '.join(speakers[own])}" if len(speakers) > 1 else ""
        facts = _facts(scene, turn)[: 1 if who and scene.compact else None] if index == answer else []
        yield Block(tuple(joined([Piece("Agent", "agent bold"), Piece(who, "dim"), *facts])))
        yield _reply(entry.text, differing[0] if entry.text == own else [], turn, scene)
    for text, spans in list(zip(speakers, differing, strict=True))[1:]:
        yield from () if scene.compact else [Block()]
        yield Block((Piece(f"Run {', '.join(speakers[text])} said instead", "agent"),))
        yield _reply(text, spans, turn, scene)


def _replies(said: Iterable[Entry]) -> dict[int, str]:
    """All that the agent said in answer to the last human message of each turn."""
    replies: dict[int, list[str]] = {}
    for entry in said:
        if entry.speaker == "human":
            replies[entry.turn] = []
        elif entry.speaker == "agent":
            replies.setdefault(entry.turn, []).append(entry.text)
    return {turn: "\n".join(texts) for turn, texts in replies.items()}


def _reply(text: str, differing: list[Span], turn: int, scene: ConversationView) -> Block:
    pieces = highlighted(text, differing, "differs") if text.strip() else (Piece("(no words)", "dim"),)
    return Block(pieces, must_read=(scene.run.rule, scene.run.case, turn, text) if scene.run else None)


def _facts(scene: ConversationView, number: int) -> list[Piece]:
    if number > len(scene.turns):
        return [Piece("raw text", "caution")] if scene.run and scene.run.error else []
    turn = scene.turns[number - 1]
    handed_over = Piece("→ a person" if scene.compact else "→ goes to a person", "caution bold")
    route = {"agent": Piece("stays", "dim"), "person": handed_over, None: Piece("")}
    source = f" {turn.confidence_from}" if turn.confidence_from else ""
    sure = "" if turn.confidence is None else percent(turn.confidence) + source
    return [route[turn.route], Piece(sure, "dim")]


def _entry(entry: Entry, found: list[Span], scene: ConversationView) -> Iterator[Block]:
    label = _LABELS.get(entry.speaker) or f"{'→ calls' if entry.speaker == 'call' else '← result'} {entry.tool}"
    style = {"human": "human bold", "call": "live bold", "result": "live"}.get(entry.speaker, "dim")
    turn = f"turn {entry.turn}" if entry.speaker == "human" and scene.last_turn > 1 else ""
    heading = joined([Piece(label, style), Piece(turn, "dim")])
    longest, shown = _FOLDS.get(entry.speaker, (len(entry.text), 0))
    if len(entry.text) <= longest or scene.unfolded:
        yield Block(tuple(heading))
        yield Block(highlighted(entry.text, found, "found", "dim" if entry.speaker in _FOLDS else ""))
        return
    size, key = "" if scene.compact else count(len(entry.text), "character"), scene.fold_key
    yield Block(tuple(joined([heading[0], Piece(size, "dim"), Piece(f"{key} unfolds", "dim")])), link=key)
    if shown:
        yield Block((Piece(entry.text[:shown] + "…", "dim"),), link=key)


def _ending(scene: ConversationView) -> Iterator[Block]:
    """What follows the last whole message: the answer that is arriving, or why there is none."""
    gap = [] if scene.compact else [Block()]
    if scene.arriving is not None:
        if scene.arriving.reasoning:
            yield from [
                *gap,
                Block((Piece("Reasoning", "dim"),)),
                Block((Piece("".join(scene.arriving.reasoning), "dim"),)),
            ]
        if scene.so_far.reply or not scene.arriving.calls:
            yield from [*gap, Block((Piece("Agent", "agent bold"),)), Block((Piece(scene.so_far.reply), _CARET))]
        for name, arguments in scene.arriving.calls:
            yield from [
                *gap,
                Block((Piece(f"→ calls {name}", "live bold"),)),
                Block((Piece("".join(arguments)), _CARET)),
            ]
    if scene.waiting:
        yield Block((Piece(scene.waiting, "caution"),))
    elif scene.live and scene.arriving is None and scene.entries and scene.entries[-1].speaker in ("human", "result"):
        yield from [*gap, Block((Piece("Waiting for the agent…", "dim"),))]
    if scene.run is not None and scene.run.error:
        heading = "Failed: nothing to judge" if scene.run.status == "failed" else "No valid turn"
        yield from [*gap, Block((Piece(heading, "caution bold"),)), Block((Piece(scene.run.error),))]
