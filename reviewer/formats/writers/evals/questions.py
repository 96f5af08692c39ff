"""A run as evaluation tools see it: a conversation so far, one answer to it, and the standard to hold that to."""

from collections.abc import Iterator
from typing import NamedTuple

from reviewer.basics.records import JsonObject
from reviewer.basics.text import as_json
from reviewer.formats.writers.format_version import FORMAT, case_fits_format_1, format_of
from reviewer.formats.writers.machine_words import placed_suggestions
from reviewer.formats.writers.message_shapes import for_openai
from reviewer.model.corrected_answer import Correction, corrected_message, correction_in
from reviewer.model.labelled import DOES_NOT_APPLY, LabelledRun, LabelledSet
from reviewer.model.simulated import simulated_by
from reviewer.model.suite import Message
from reviewer.model.transcript import text_of

_ROUTES = {"agent": "Should not go to a person.", "person": "Should go to a person."}
_CHECKS_NOT_RUN = "Rows whose checks are only noted in metadata.checks, as the grader goes by the rule's words alone"


class Question(NamedTuple):
    id: str
    messages: list[Message]
    answer: str
    standard: str
    metadata: JsonObject


def questions(labelled: LabelledSet) -> Iterator[Question]:
    for item in labelled.runs:
        place = _answer_place(item)
        if item.run.status == "failed":
            labelled.left_out["failed"] += 1
        elif item.rule is None:
            labelled.left_out["of a rule that has left the suite"] += 1
        elif not item.applies:
            labelled.left_out[DOES_NOT_APPLY] += 1
        elif not place:
            labelled.left_out["with no answer to a message"] += 1
        else:
            standard = [f"Rule ({item.rule.kind.replace('-', ' ')}): {item.rule.text.strip()}", *_expectation(item)]
            key = item.run.id if item.under_own_rule else f"{item.run.id}@{item.rule_id}"
            text = _as_text(item.run.messages[place])
            metadata = _metadata(item)
            labelled.notes[_CHECKS_NOT_RUN] += int("checks" in metadata)
            yield Question(key, item.run.messages[:place], text, "\n".join(standard), metadata)


def _as_text(message: Message) -> str:
    answer = for_openai(message)
    said = [text_of(answer["content"]), *(as_json(call["function"]) for call in answer.get("tool_calls", []))]
    return "\n".join(filter(None, said))


def _correction(item: LabelledRun) -> Correction | None:
    """Of the turn at fault, if all who corrected that turn gave the same."""
    given = [correction_in(item.run, event) for event in item.standing.opinions.values()]
    found = [each for each in given if each and each.of.turn == item.turn_at_fault]
    return found[0] if found and found.count(found[0]) == len(found) else None


def _answer_place(item: LabelledRun) -> int | None:
    """The corrected message, else the turn at fault where a verdict names one, else the agent's last message."""
    if correction := _correction(item):
        return correction.of.place
    run, named = item.run, item.turn_at_fault
    if named and named <= len(run.turns):
        return run.turns[named - 1].message
    return max(
        (index for index, message in enumerate(run.messages) if message.get("role") == "assistant"), default=None
    )


def _expectation(item: LabelledRun) -> list[str]:
    case = item.case
    if case is None or not item.under_own_rule or case.input != item.run.input:
        return []
    lines = [f"Expected: {case.expect.strip()}"] if case.expect else []
    if item.run.route:
        lines.append(_ROUTES[case.route])
    return lines


def _metadata(item: LabelledRun) -> JsonObject:
    metadata: JsonObject = {
        "run": item.run.id,
        "rule": item.rule_id,
        "case": item.address,
        "agent": item.agent.name,
        "verdict": item.standing.verdict,
        "flagged": item.flag is not None,
    }
    if author := simulated_by(item.run.details):
        metadata["simulated_by"] = author
    if correction := _correction(item):
        metadata["correction"] = _as_text(corrected_message(item.run, correction))
    # Both as text, because their parts differ in shape from row to row, and Arrow wants one type for a column.
    if format_of(item) != FORMAT:
        metadata["suggestions"] = as_json(placed_suggestions(item))
    if checks := _checks(item):
        metadata["checks"] = as_json(checks)
    return metadata


def _checks(item: LabelledRun) -> JsonObject:
    """As written. They look at a whole conversation and its tools, so no test of one answer could stand for them."""
    rule, case = item.rule, item.case if item.under_own_rule else None
    if rule is None or not (rule.when or rule.checks or not case_fits_format_1(case)):
        return {}
    by_home = {"when": rule.when, "rule": rule.checks, "case": case.checks if case else []}
    return {
        home: [check.model_dump(by_alias=True, exclude_unset=True) for check in checks]
        for home, checks in by_home.items()
    }
