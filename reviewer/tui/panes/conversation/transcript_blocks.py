"""The transcript: every word as it was said, with what deserves the eye marked."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from reviewer.basics.text import count, percent
from reviewer.model.live_run import Arriving
from reviewer.model.run import NOT_UNDERSTOOD
from reviewer.model.simulated import human_label, player_faults
from reviewer.model.transcript import Entry
from reviewer.presentation.differences import differences
from reviewer.presentation.hints import Span
from reviewer.tui.drawing.pieces import GAP, Block, Piece, block, highlighted, joined
from reviewer.tui.panes.clicks import FoldClicked, TurnClicked
from reviewer.tui.panes.conversation.call_blocks import call_blocks
from reviewer.tui.panes.conversation.conversation_view import ConversationView
from reviewer.tui.panes.conversation.entry_marks import fault_mark, hidden_matches, marked_text, placed
from reviewer.tui.panes.conversation.remark_blocks import remark_blocks

RepliesByTurn = dict[int, str]


class _Fold(NamedTuple):
    label: str
    above: int  # characters
    shown: int


_FOLDS = {"system": _Fold("System prompt", 100, 0), "reasoning": _Fold("Reasoning", 600, 240)}
_NOT_UNDERSTOOD = _Fold("Not understood, and shown as it came", 600, 240)
_CARET = Piece("▌", "live")


def transcript_blocks(view: ConversationView) -> list[Block]:
    """Each block's anchor is the number of its turn. The system prompt and the case's context are turn 0."""
    by_turn = _places_by_turn(view)
    group = {
        numbers: _replies(replace(view, messages=run.messages, turns=run.turns, run=run).entries)
        for numbers, run in view.group.items()
    }
    shown, last = view.turn, view.last_turn
    blocks: list[Block] = []
    for turn in range(last + 1):
        of_turn = list(_turn(view, turn, by_turn[turn], group))
        if turn == last:
            of_turn += _ending(view)
        of_turn += remark_blocks(view, turn)
        if of_turn and blocks and not view.compact:
            blocks.append(GAP)
        margin = "▎" if turn == shown else " "
        blocks += _tied_to_turn(of_turn, turn, margin if last > 1 else "")
    return [*blocks, *remark_blocks(view, None)]


def _places_by_turn(view: ConversationView) -> defaultdict[int, list[int]]:
    """A result that is shown with its call has no place of its own."""
    by_turn: defaultdict[int, list[int]] = defaultdict(list)
    with_their_calls = set(view.results.values())
    for place, entry in enumerate(view.entries):
        if place not in with_their_calls:
            by_turn[0 if place < view.first_of_turns else entry.turn].append(place)
    return by_turn


def _tied_to_turn(blocks: list[Block], turn: int, margin: str) -> Iterator[Block]:
    link = TurnClicked.link(turn) if turn else None
    for each in blocks:
        lead, hang = (Piece(margin + piece.text, "human") for piece in (each.lead, each.hang))
        yield each._replace(lead=lead, hang=hang, anchor=each.anchor or turn, link=each.link or link)


def _gap(view: ConversationView) -> list[Block]:
    """Within a turn."""
    return [GAP] if view.has_profile and not view.compact else []


def _speech(view: ConversationView, heading: Sequence[Piece], words: Block) -> list[Block]:
    """The words follow their speaker on one line, except beside a profile on a screen with rows to spare."""
    if view.has_profile and not view.compact:
        return [block(*heading), words]
    tight = not (view.unfolded or view.literal)
    return [words._replace(pieces=(*heading, Piece("  "), *words.pieces), hang=Piece("  "), tight=tight)]


def _turn(view: ConversationView, turn: int, places: list[int], group: dict[str, RepliesByTurn]) -> Iterator[Block]:
    """This run's entries, and then each different reply that its group gave."""
    own_reply = _replies(view.entries[place] for place in places).get(turn, "")
    runs_by_reply = _runs_by_reply(own_reply, turn, group)
    differing = dict(zip(runs_by_reply, differences(list(runs_by_reply)), strict=True))
    own_runs = runs_by_reply.pop(own_reply)
    who = _runs(own_runs).lower() if runs_by_reply else ""
    yield from _own_entries(view, turn, places, who, {own_reply: differing[own_reply]})
    for reply, runs in runs_by_reply.items():
        yield from _gap(view)
        words = _reply(view, turn, reply, highlighted(reply, differing[reply], "differs"))
        heading = _runs(runs) if view.compact and view.has_profile else f"{_runs(runs)} said instead"
        yield from _speech(view, [Piece(heading, "agent")], words)


def _runs(numbers: str) -> str:
    return f"Run {numbers}" if numbers.isdecimal() else f"Runs {numbers}"


def _runs_by_reply(own_reply: str, turn: int, group: dict[str, RepliesByTurn]) -> dict[str, str]:
    """The numbers of the runs that gave each reply. This run's reply comes first."""
    runs: dict[str, list[str]] = {own_reply: []}
    for numbers, replies in group.items():
        runs.setdefault(replies.get(turn, ""), []).append(numbers)
    return {reply: ", ".join(numbers) for reply, numbers in runs.items()}


def _own_entries(
    view: ConversationView, turn: int, places: list[int], who: str, differing: dict[str, list[Span]]
) -> Iterator[Block]:
    last_answer = max((place for place in places if view.entries[place].speaker == "agent"), default=None)
    for place in places:
        entry = view.entries[place]
        if place != places[0]:
            yield from _gap(view)
        if entry.speaker == "agent":
            facts = _facts(view, turn) if turn and place == last_answer else []
            heading = joined([Piece("Agent", "agent bold"), Piece(who, "dim"), *facts])
            yield from placed(view, place, *_agent(view, turn, place, heading, differing.get(entry.text, [])))
        elif entry.speaker == "human":
            yield from placed(view, place, *_human(view, turn, place))
        elif entry.speaker in _FOLDS:
            yield from placed(view, place, *_aside(view, place))
        else:
            yield from call_blocks(view, place)


def _replies(said: Iterable[Entry]) -> RepliesByTurn:
    """All that the agent said in answer to the last human message of each turn."""
    replies: dict[int, list[str]] = {}
    for entry in said:
        if entry.speaker == "human":
            replies[entry.turn] = []
        elif entry.speaker == "agent":
            replies.setdefault(entry.turn, []).append(entry.text)
    return {turn: "\n".join(texts) for turn, texts in replies.items()}


def _agent(view: ConversationView, turn: int, place: int, heading: list[Piece], differing: list[Span]) -> list[Block]:
    pieces = marked_text(view, place, more=[(span, "differs") for span in differing])
    return _speech(view, [*fault_mark(view, place), *heading], _reply(view, turn, view.entries[place].text, pieces))


def _reply(view: ConversationView, turn: int, text: str, marked: tuple[Piece, ...]) -> Block:
    pieces = marked if text.strip() else (Piece("(no words)", "dim"),)
    return Block(pieces, must_read=(view.run.rule, view.run.case, turn, text) if view.run and turn else None)


def _facts(view: ConversationView, number: int) -> list[Piece]:
    """Whether a turn goes to a person. A small screen says so only where it does."""
    if number > len(view.turns):
        return [Piece("raw text", "caution")] if view.run and view.run.error else []
    turn = view.turns[number - 1]
    sure = "" if turn.confidence is None or view.compact else f" ({percent(turn.confidence)} sure)"
    if turn.route == "person":
        return [Piece(f"hands over to a person{sure}", "caution bold")]
    return [Piece(f"goes on by itself{sure}", "dim")] if turn.route and not view.compact else []


def _human(view: ConversationView, turn: int, place: int) -> list[Block]:
    label = human_label(view.details, view.entries[place].message)
    when = "earlier" if not turn else f"turn {turn}" if view.last_turn > 1 else ""
    heading = joined([Piece(label, "human bold"), Piece(when, "dim")])
    sources = [(each.span, "found") for found in view.sources.values() for each in found if each.entry == place]
    words = marked_text(view, place, "" if view.has_profile else "human", sources)
    return _speech(view, [*fault_mark(view, place), *heading], Block(words))


def _aside(view: ConversationView, place: int) -> list[Block]:
    """A system prompt or the agent's reasoning."""
    text, link = view.entries[place].text, FoldClicked.link(place)
    is_unknown = view.messages[view.entries[place].message].get("name") == NOT_UNDERSTOOD
    fold = _NOT_UNDERSTOOD if is_unknown else _FOLDS[view.entries[place].speaker]
    label = [*fault_mark(view, place), Piece(fold.label, "dim")]
    if len(text) <= fold.above:
        return _speech(view, label, Block(marked_text(view, place, "dim")))
    if view.is_unfolded(place):
        return [block(*label, link=link), Block(marked_text(view, place, "dim"))]
    size = Piece("" if view.compact else count(len(text), "character"), "dim")
    notes = joined([size, hidden_matches(view, place), Piece(f"{view.fold_key} unfolds", "dim")])
    heading = block(*label, Piece(" · ", "dim"), *notes, link=link)
    return [heading, block(Piece(text[: fold.shown] + "…", "dim"), link=link)] if fold.shown else [heading]


def _ending(view: ConversationView) -> Iterator[Block]:
    """What follows the last whole message: the answer that is arriving, or why there is none."""
    if view.arriving is not None:
        yield from _arriving(view, view.arriving)
    if view.waiting:
        yield block(Piece(view.waiting, "caution"))
    elif view.awaits_answer:
        yield from _gap(view)
        yield block(Piece("Waiting for the agent…", "dim"))
    if faults := player_faults(view.details):
        hint = " If that spoilt the run, press I." if view.run and view.run.status != "failed" else ""
        yield from _section(view, Piece("Doubtful play", "caution bold"), " ".join(faults) + hint)
    if view.run is not None and view.run.error:
        heading = "Failed: nothing to judge" if view.run.status == "failed" else "No valid turn"
        yield from _section(view, Piece(heading, "caution bold"), view.run.error)


def _arriving(view: ConversationView, arriving: Arriving) -> Iterator[Block]:
    if arriving.reasoning:
        yield from _section(view, Piece("Reasoning", "dim"), Piece("".join(arriving.reasoning), "dim"))
    if view.so_far.reply or not arriving.calls:
        yield from _section(view, Piece("Agent", "agent bold"), view.so_far.reply, _CARET)
    for name, arguments in arriving.calls:
        yield from _section(view, Piece(f"▾ {name}", "live bold"), "".join(arguments), _CARET)


def _section(view: ConversationView, heading: Piece, *body: str | Piece) -> list[Block]:
    return [*_gap(view), *_speech(view, [heading], block(*body))]
