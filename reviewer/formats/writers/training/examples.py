"""Which answers may be trained on, as good ones or as bad ones. Every training format starts here."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from reviewer.formats.writers.training.corrected_answers import Corrected, corrected_answers, correcting, leave_out
from reviewer.formats.writers.training.doubts import DoubtfulConversations, outline
from reviewer.formats.writers.training.fitness import (
    HAS_FAILURE_MODE,
    open_rules,
    turns_found_wanting,
    why_held_back,
    why_unfit,
)
from reviewer.formats.writers.training.turn_answers import Answer, answers_of
from reviewer.model.corrected_answer import correction_in
from reviewer.model.labelled import LabelledRun, LabelledSet

_BOTH_WAYS = "with an answer that is kept in one run and broken in another"
_TELLING_FIRST = ("broken", "kept", "disputed", "unsure", "na", None)  # of one run's verdicts under several rules


class Example(NamedTuple):
    item: LabelledRun
    good: bool
    answers: list[Answer]  # every turn of a kept run, or the turns at fault of a broken one
    is_also_kept: bool = False  # a broken run, under some other rule
    is_partly_reviewed: bool = False  # a kept run, of which people have not settled every rule
    corrections: Sequence[Corrected] = ()  # of a broken run


def examples(labelled: LabelledSet) -> Iterator[Example]:
    """At most one for each run, under however many rules it was judged."""
    labels = _Labels(labelled.decided())
    for items in _by_run(labelled.runs):
        example_or_reason = _example(items, labels, labelled)
        corrections = labels.corrections(items, labelled.notes)
        if not isinstance(example_or_reason, str):
            yield example_or_reason._replace(corrections=corrections)
        elif corrections:
            yield Example(items[0], False, [], corrections=corrections)
        else:
            labelled.left_out[example_or_reason] += 1


def _by_run(items: Iterable[LabelledRun]) -> Iterator[list[LabelledRun]]:
    return (list(of_run) for _, of_run in groupby(items, key=lambda item: item.run.id))


def _example(items: list[LabelledRun], labels: "_Labels", labelled: LabelledSet) -> Example | str:
    """The example that one run gives, or the reason that it gives none."""
    items = sorted(items, key=lambda item: _TELLING_FIRST.index(item.standing.verdict))
    fit = [item for item in items if not why_unfit(item)]
    if not fit:
        return why_unfit(items[0]) or ""
    if fit[0].standing.verdict == "broken":
        return labels.bad_example(fit, is_also_kept=any(item.standing.verdict == "kept" for item in items))
    return _kept_example(fit[0], labels, labelled)


def _kept_example(kept: LabelledRun, labels: "_Labels", labelled: LabelledSet) -> Example | str:
    if kept.noted.tags:
        return HAS_FAILURE_MODE
    unsettled = open_rules(kept)
    example_or_reason = why_held_back(unsettled, labelled) or labels.good_example(kept)
    if unsettled and isinstance(example_or_reason, Example):
        return example_or_reason._replace(is_partly_reviewed=True)
    return example_or_reason


def unseen(example: Example, seen: set[str], left_out: Counter[str]) -> list[Answer]:
    """The answers that no earlier example gave. Repeats of a case often say the very same."""
    new = [answer for answer in example.answers if answer.key not in seen]
    seen.update(answer.key for answer in new)
    if not (new or example.corrections):
        left_out["the same as another"] += 1
    return new


class _Labels:
    """What all the verdicts say of each answer, so that none is taught as both good and bad."""

    def __init__(self, decided: Iterable[LabelledRun]) -> None:
        self._good: set[str] = set()
        self._kept_under: set[tuple[str, str]] = set()  # a rule, and the key of an answer that was kept under it
        self._kept_outlines: set[tuple[str, str]] = set()  # likewise, by the hash of an outline
        self._first_faults: dict[str, int] = {}  # by run: the place of the first message that may be at fault
        broken, doubtful = [], []
        for items in _by_run(decided):
            answers = answers_of(items[0])
            for item in items:
                is_fit = not why_unfit(item)
                if item.standing.verdict != "kept":
                    doubtful.append((item.rule_id, _possible_faults(item, answers)))
                    self._note_first_fault(item, answers, doubtful[-1][1])
                    if is_fit:
                        broken.append(doubtful[-1])
                elif is_fit:
                    self._note_kept(item.rule_id, answers)
        self._bad = {fault.key for rule_id, suspects in broken if (fault := self._fault(rule_id, suspects))}
        self._doubts = _doubts(doubtful, self._kept_outlines)

    def _note_kept(self, rule_id: str, answers: list[Answer]) -> None:
        for answer in answers:
            self._good.add(answer.key)
            self._kept_under.add((rule_id, answer.key))
            self._kept_outlines.add((rule_id, answer.outline_key))

    def _note_first_fault(self, item: LabelledRun, answers: list[Answer], suspects: list[Answer]) -> None:
        """Only a correction says which message of a turn is the one."""
        if not suspects:
            return
        corrections = [correction_in(item.run, event) for event in correcting(item)]
        corrected = [each.of.place for each in corrections if each and each.of.turn == suspects[0].turn]
        place = min(corrected, default=suspects[0].start)
        wanting = turns_found_wanting(item)
        place = min([place, *(each.start for each in answers if each.turn in wanting and each.turn < suspects[0].turn)])
        self._first_faults[item.run.id] = min(place, self._first_faults.get(item.run.id, place))

    def corrections(self, items: list[LabelledRun], notes: Counter[str]) -> list[Corrected]:
        usable = []
        for each in corrected_answers(items, notes):
            real = answers_of(items[0])[each.turn - 1]
            if any((item.rule_id, real.key) in self._kept_under for item in items if correcting(item)):
                leave_out(notes, "as the real answer is kept in another run")
            elif self._is_doubted_elsewhere(each):
                leave_out(notes, "as they say what is broken or disputed in another run")
            else:
                in_this_run = self._first_faults.get(items[0].run.id, len(each.prompt)) < len(each.prompt)
                usable.append(each._replace(follows_a_fault=in_this_run or self._doubts.found_in(outline(each.prompt))))
        return usable

    def _is_doubted_elsewhere(self, corrected: Corrected) -> bool:
        """Outlines pass over spacing, so one that mends only the layout would be taken for its own real answer."""
        better = outline([*corrected.prompt, corrected.better])
        return self._doubts.holds(better) and better != outline([*corrected.prompt, corrected.real])

    def good_example(self, item: LabelledRun) -> Example | str:
        answers = answers_of(item)
        if any(answer.key in self._bad for answer in answers):
            return _BOTH_WAYS
        if answers and self._doubts.found_in(answers[-1].outline):
            return "kept, but holding a conversation that is broken or disputed in another run"
        return _if_asked(Example(item, True, answers))

    def bad_example(self, items: list[LabelledRun], is_also_kept: bool) -> Example | str:
        """Of one run, with the turn at fault under each rule that it broke."""
        answers = answers_of(items[0])
        found = [self._fault(item.rule_id, _possible_faults(item, answers)) for item in items]
        faults = [answer for answer in answers if answer in found]
        if answers and not faults:
            return "broken in one of several turns, and no verdict names which (see `mark --turn N`)"
        never_kept = [fault for fault in faults if fault.key not in self._good]
        if faults and not never_kept:
            return _BOTH_WAYS
        return _if_asked(Example(items[0], False, never_kept, is_also_kept))

    def _fault(self, rule_id: str, suspects: list[Answer]) -> Answer | None:
        """A turn that another run shares, and that was kept there, is not the one at fault."""
        left = [answer for answer in suspects if (rule_id, answer.key) not in self._kept_under] or suspects[-1:]
        return left[0] if len(left) == 1 else None


def _doubts(doubtful: list[tuple[str, list[Answer]]], kept_outlines: set[tuple[str, str]]) -> DoubtfulConversations:
    """Each broken or disputed conversation, up to the first turn that may be at fault."""
    doubts = DoubtfulConversations()
    for rule_id, suspects in doubtful:
        left = [answer for answer in suspects if (rule_id, answer.outline_key) not in kept_outlines]
        if suspects:
            doubts.add(left[0].outline if left else suspects[-1].outline)
    return doubts


def _possible_faults(item: LabelledRun, answers: list[Answer]) -> list[Answer]:
    invalid = [answer for answer in answers if answer.turn > len(item.run.turns)]
    named = _turns_named(item)
    return [answer for answer in answers if answer.turn in named][:1] or invalid or answers


def _turns_named(item: LabelledRun) -> set[int]:
    """By those who found it broken, or else by the rule's checks."""
    named = {event.turn for event in item.standing.opinions.values() if event.verdict == "broken" and event.turn}
    if named or item.rule is None or not item.rule.checks:
        return named
    return {failure.turn for failure in item.checked.failures if failure.certain and failure.turn}


def _if_asked(example: Example) -> Example | str:
    messages = example.item.run.messages
    asked = [each for each in example.answers if each.start > 0 and messages[each.start - 1].get("role") == "user"]
    return example._replace(answers=asked) if asked else "with no answer to a message from the human"
