"""What a verdict takes over from its giver's notes, and from their earlier verdict on the run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from reviewer.model.verdict import Event


def with_earlier_work(events: Sequence[Event]) -> Iterator[Event]:
    """Saying "broken" again, as after a rewording, does not throw away the first one's reason or correction."""
    breaks: dict[tuple[str, str, str], Event] = {}
    for event in events:
        whose = (event.rule, event.run, event.reviewer)
        earlier = breaks.get(whose)
        if event.type == "verdict" and event.verdict == "broken":
            event = breaks[whose] = _building_on(earlier, event) if earlier else event
        elif earlier and event.type == "comment" and event.turn == earlier.turn:
            breaks[whose] = replace(earlier, comment=event.comment)
        yield event


def _building_on(earlier: Event, event: Event) -> Event:
    if not event.comment and event.turn in (None, earlier.turn):
        event = replace(event, comment=earlier.comment)
    if event.has_correction or event.drops_correction or not earlier.has_correction or event.output != earlier.output:
        return event
    return replace(
        event,
        turn=earlier.turn,
        correction=earlier.correction,
        corrected_calls=earlier.corrected_calls,
        corrected_message=earlier.corrected_message,
    )


def can_be_reason(note: Event, opinion: Event) -> bool:
    is_same_turn = opinion.turn is None or note.turn in (None, opinion.turn)
    return is_same_turn and (not opinion.comment or note.clock > opinion.clock)


def with_reason(opinion: Event, notes: list[Event]) -> Event:
    """Notes on several turns do not say which of them is at fault."""
    note = latest_written(notes)
    turns = {each.turn for each in notes if each.comment} - {None}
    if opinion.verdict != "broken" or not note.comment or len(turns) > 1:
        return replace(opinion, comment=note.comment)
    return replace(opinion, comment=note.comment, turn=note.turn or opinion.turn, field=note.field or opinion.field)


def latest_written(notes: list[Event]) -> Event:
    """An empty note takes away the one on its own turn alone."""
    return next((note for note in reversed(notes) if note.comment), notes[-1])
