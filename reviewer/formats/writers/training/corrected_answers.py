"""Which of people's corrections may be trained on. Each that may not is counted, with the reason."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from reviewer.basics.records import digest
from reviewer.formats.writers.training.fitness import why_unfit
from reviewer.formats.writers.training.turn_answers import essence
from reviewer.model.corrected_answer import Correction, corrected_message, correction_in, gist
from reviewer.model.labelled import LabelledRun
from reviewer.model.suite import Message
from reviewer.model.totals.standing import BY_CLOCK
from reviewer.model.verdict import Event

FROM_CORRECTIONS = "Rows from corrections"


class Corrected(NamedTuple):
    turn: int
    prompt: list[Message]  # all that came before the message
    better: Message
    real: Message
    key: str  # a hash of all three, and of the tools
    follows_a_fault: bool = False  # an earlier message is, or may be, one that a person found broken


def leave_out(notes: Counter[str], reason: str, corrections: int = 1) -> None:
    notes[f"Corrections left out, {reason}"] += corrections


def correcting(item: LabelledRun) -> list[Event]:
    return [event for event in item.standing.opinions.values() if event.verdict == "broken" and event.has_correction]


def corrected_answers(items: list[LabelledRun], notes: Counter[str]) -> Iterator[Corrected]:
    """Of one run under all its rules: one for each message that everyone who corrected it put right the same way."""
    run, tools = items[0].run, items[0].tools
    for place, by_reviewer in sorted(_by_message(items, notes).items()):
        first, *others = by_reviewer.values()
        if any(gist(run, other) != gist(run, first) for other in others):
            leave_out(notes, "as two people put the same message right in different ways", len(by_reviewer))
        elif not any(message.get("role") == "user" for message in run.messages[:place]):
            leave_out(notes, "as the human had not yet spoken")
        else:
            prompt, better, real = run.messages[:place], corrected_message(run, first), run.messages[place]
            key = digest(tools, [essence(message) for message in (*prompt, better, real)])
            yield Corrected(first.of.turn, prompt, better, real, key)


def unseen_corrections(corrections: Sequence[Corrected], seen: set[str], notes: Counter[str]) -> list[Corrected]:
    new = [each for each in corrections if each.key not in seen]
    seen.update(each.key for each in new)
    leave_out(notes, "as the same as another", len(corrections) - len(new))
    return new


def _by_message(items: list[LabelledRun], notes: Counter[str]) -> dict[int, dict[str, Correction]]:
    """By place, then by reviewer. Under a second rule, a person goes on from their first correction of a message."""
    found: dict[int, dict[str, Correction]] = {}
    for event in sorted((event for item in items for event in _usable(item, notes)), key=BY_CLOCK):
        correction = correction_in(items[0].run, event)
        if correction is None:
            leave_out(notes, "as the run has no such message")
            continue
        by_reviewer = found.setdefault(correction.of.place, {})
        leave_out(notes, "as their author corrected that message again", int(event.reviewer in by_reviewer))
        by_reviewer[event.reviewer] = correction
    return found


def _usable(item: LabelledRun, notes: Counter[str]) -> list[Event]:
    standing, events = item.standing, correcting(item)
    stale = {event.reviewer for event in item.history if event.has_correction and event.wording != item.wording}
    leave_out(notes, "as their verdict is stale", len(stale - standing.opinions.keys()))
    leave_out(notes, "as their author has since given another verdict or corrected another message", _given_up(item))
    if standing.verdict != "broken":
        reason = "as the run is disputed" if standing.verdict == "disputed" else "as a settlement overruled them"
        leave_out(notes, reason, len(events))
        return []
    if unfit := why_unfit(item):
        leave_out(notes, f"on runs {unfit}", len(events))
        return []
    return events


def _given_up(item: LabelledRun) -> int:
    """A person's verdict holds one correction. To word the same message afresh gives none up."""

    def messages(events: Iterable[Event]) -> set[tuple[object, ...]]:
        return {(event.reviewer, event.turn, event.corrected_message) for event in events if event.has_correction}

    current = [event for event in item.history if event.reviewer in item.standing.opinions]
    return len(messages(current) - messages(correcting(item)))
