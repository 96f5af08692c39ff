"""Which answers may be trained on, as good ones or as bad ones. Every training format starts here."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from reviewer.basics.records import digest
from reviewer.formats.writers.message_shapes import for_templates
from reviewer.formats.writers.training.doubts import DoubtfulConversations, Outline, outline
from reviewer.model.labelled import LabelledRun, LabelledSet, why_unlabelled
from reviewer.model.run import LOST_PROMPT, Run
from reviewer.model.suite import Message

_BOTH_WAYS = "with an answer that is kept in one run and broken in another"


class Answer(NamedTuple):
    """What the agent said and did in one turn: `messages[start:end]`."""

    turn: int
    start: int
    end: int
    prompt: str  # a hash of the tools and of all that came before
    key: str  # a hash of the prompt and the answer, confidence aside
    outline: Outline  # of the conversation up to its end


class Example(NamedTuple):
    item: LabelledRun
    good: bool
    answers: list[Answer]  # every turn of a kept run, or the turn at fault of a broken one


def examples(labelled: LabelledSet) -> Iterator[Example]:
    labels = _Labels(labelled.decided())
    for item in labelled.runs:
        example_or_reason = _why_unfit(item) or labels.example(item)
        if isinstance(example_or_reason, str):
            labelled.left_out[example_or_reason] += 1
        else:
            yield example_or_reason


def unseen(example: Example, seen: set[str], left_out: Counter[str]) -> list[Answer]:
    """The answers that no earlier example gave. Repeats of a case often say the very same."""
    new = [answer for answer in example.answers if answer.key not in seen]
    seen.update(answer.key for answer in new)
    if not new:
        left_out["the same as another"] += 1
    return new


def essence(message: Message) -> object:
    """What a model reads in a message. The ids of tool calls are random, so they are no part of it."""
    shaped = for_templates(message)
    calls = [call["function"] for call in shaped.get("tool_calls", [])]
    return shaped["role"], shaped["content"], shaped.get("name"), calls


class _Labels:
    """What all the verdicts say of each answer, so that none is taught as both good and bad."""

    def __init__(self, decided: Iterable[LabelledRun]) -> None:
        self._good: set[str] = set()
        self._kept_under: set[tuple[str, str]] = set()  # a rule, and the key of an answer that was kept under it
        kept_outlines: set[tuple[str, str]] = set()
        broken, doubtful = [], []
        for item in decided:
            is_fit = not _why_unfit(item)
            if item.standing.verdict != "kept":
                doubtful.append((item.rule_id, _possible_faults(item)))
                if is_fit:
                    broken.append(doubtful[-1])
            elif is_fit:
                for answer in _answers(item):
                    self._good.add(answer.key)
                    self._kept_under.add((item.rule_id, answer.key))
                    kept_outlines.add((item.rule_id, digest(answer.outline)))
        self._bad = {fault.key for rule_id, suspects in broken if (fault := self._fault(rule_id, suspects))}
        self._doubts = _doubts(doubtful, kept_outlines)

    def example(self, item: LabelledRun) -> Example | str:
        """The example that this run gives, or the reason that it gives none."""
        good = item.standing.verdict == "kept"
        answers = self._good_answers(item) if good else self._bad_answers(item)
        if isinstance(answers, str):
            return answers
        answers = [answer for answer in answers if _was_asked(item, answer)]
        return Example(item, good, answers) if answers else "with no answer to a message from the human"

    def _good_answers(self, item: LabelledRun) -> list[Answer] | str:
        answers = _answers(item)
        if any(answer.key in self._bad for answer in answers):
            return _BOTH_WAYS
        if answers and self._doubts.found_in(answers[-1].outline):
            return "kept, but holding a conversation that is broken or disputed in another run"
        return answers

    def _bad_answers(self, item: LabelledRun) -> list[Answer] | str:
        suspects = _possible_faults(item)
        if not suspects:
            return []
        fault = self._fault(item.rule_id, suspects)
        if fault is None:
            return "broken in one of several turns, and no verdict names which (see `mark --turn N`)"
        return _BOTH_WAYS if fault.key in self._good else [fault]

    def _fault(self, rule_id: str, suspects: list[Answer]) -> Answer | None:
        """A turn that another run shares, and that was kept there, is not the one at fault."""
        left = [answer for answer in suspects if (rule_id, answer.key) not in self._kept_under] or suspects[-1:]
        return left[0] if len(left) == 1 else None


def _doubts(doubtful: list[tuple[str, list[Answer]]], kept_outlines: set[tuple[str, str]]) -> DoubtfulConversations:
    """Each broken or disputed conversation, up to the first turn that may be at fault."""
    doubts = DoubtfulConversations()
    for rule_id, suspects in doubtful:
        left = [answer for answer in suspects if (rule_id, digest(answer.outline)) not in kept_outlines]
        if suspects:
            doubts.add(left[0].outline if left else suspects[-1].outline)
    return doubts


def _why_unfit(item: LabelledRun) -> str | None:
    run, verdict = item.run, item.standing.verdict
    if verdict is None:
        return why_unlabelled(run.status, item.standing)
    if item.flag:
        return "of a case flagged as a wrong test"
    if verdict in ("unsure", "disputed"):
        return verdict
    if any(message.get("content") == LOST_PROMPT for message in run.messages):
        return "whose stored prompt is damaged"
    if verdict == "kept" and run.status == "invalid":
        return "kept, but with no valid turn"
    if verdict == "kept" and item.breaks_another:
        return "kept, but broken or disputed under another rule"
    return None


def _possible_faults(item: LabelledRun) -> list[Answer]:
    answers = _answers(item)
    invalid = [answer for answer in answers if answer.turn > len(item.run.turns)]
    named = {event.turn for event in item.standing.opinions.values() if event.verdict == "broken"}
    return [answer for answer in answers if answer.turn in named][:1] or invalid or answers


def _answers(item: LabelledRun) -> list[Answer]:
    run, messages = item.run, item.run.messages
    answers, prompt, done = [], digest(item.tools), 0
    so_far: Outline = ()
    for number, end in enumerate(_answer_ends(run), 1):
        start = end - 1
        while start > done and messages[start - 1].get("role") in ("assistant", "tool", "function"):
            start -= 1
        prompt = digest(prompt, [essence(message) for message in messages[done:start]])
        said = [essence(message) for message in messages[start:end]]
        key = digest(prompt, _without_confidence(said, run, number))
        so_far += outline(messages[done:end])
        answers.append(Answer(number, start, end, prompt, key, so_far))
        prompt, done = digest(prompt, said), end
    return answers


def _answer_ends(run: Run) -> list[int]:
    """The index after each answer. The last answer of an invalid run gave no turn, and counts too."""
    ends, messages = [turn.message + 1 for turn in run.turns], run.messages
    if run.status == "invalid" and messages and messages[-1].get("role") == "assistant" and len(messages) not in ends:
        ends.append(len(messages))
    return ends


def _without_confidence(said: list[object], run: Run, turn_number: int) -> list[object]:
    """If the answer ends with a JSON turn, its other fields take the place of that message."""
    if turn_number > len(run.turns):
        return said
    turn = run.turns[turn_number - 1]
    if not turn.route or run.messages[turn.message].get("tool_calls"):
        return said
    return [*said[:-1], turn.profile, turn.reply, turn.route]


def _was_asked(item: LabelledRun, answer: Answer) -> bool:
    return answer.start > 0 and item.run.messages[answer.start - 1].get("role") == "user"
