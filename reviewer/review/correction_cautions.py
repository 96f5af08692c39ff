"""What a person should know of a correction that was saved: checks that it still fails, and what nothing checked."""

from reviewer.basics.text import listed, one_line
from reviewer.model.check import Check
from reviewer.model.checking.checks import check_run
from reviewer.model.checking.conversation_facts import ConversationFacts, parsed
from reviewer.model.checking.failure import Failure
from reviewer.model.corrected_answer import (
    Correction,
    agent_messages,
    calls_in,
    corrected_message,
    corrected_turn,
    correction_in,
)
from reviewer.model.run import Run, ToolCall, Turn
from reviewer.model.verdict import Event
from reviewer.review.correction_checks import answers_in_json, tool_schemas
from reviewer.review.corrections import present_correction, what_it_does
from reviewer.review.marking import Mark
from reviewer.workspace.contents import Contents
from reviewer.workspace.workspace import Workspace


def correction_notes(contents: Contents, event: Event) -> list[str]:
    """What the verdict's correction replaces, and then each caution. Empty if it has none."""
    if not event.has_correction:
        return []
    run = contents.run(event.run)
    correction = correction_in(run, event)
    if correction is None:
        return []
    notes = [f"The correction replaces {what_it_does(run, correction.of)} in turn {correction.of.turn}."]
    if failures := _failures(contents, run, event.rule, correction):
        notes.append(f"It would still fail the checks of rule {event.rule}: {one_line(failures[0].why, 200)}.")
    schemas = tool_schemas(contents, run)
    if unchecked := [call["name"] for call in correction.calls if schemas.get(call["name"]) is None]:
        notes.append(f"The call to {listed(unchecked, 3)} is not checked: no log or suite.yaml gives its parameters.")
    if isinstance(parsed(correction.text), dict) and not answers_in_json(contents, run, correction.of.turn):
        notes.append("That JSON is taken as the words that the human reads, braces and all.")
    return notes


def earlier_correction_note(workspace: Workspace, new: Mark) -> str | None:
    """What this mark, not yet saved, does to the reviewer's correction, where they may not expect it."""
    earlier = present_correction(workspace, new) if new.verdict else None
    if earlier is None:
        return None
    yours = f"Your correction of turn {earlier.turn}"
    if new.verdict != "broken":
        return f"{yours} no longer counts. It comes back if you mark the run broken again."
    if new.drops_correction:
        return f"{yours} is taken off."
    if new.corrected_message:
        return f"{yours} is replaced: you have one for each run under each rule."
    if new.turn not in (None, earlier.turn):
        return f"{yours} stays, and so that is still the turn at fault. To take it off, add --no-correction."
    return None


def _failures(contents: Contents, run: Run, rule_id: str, correction: Correction) -> list[Failure]:
    turn, rule = correction.of.turn, contents.rules[rule_id]
    rule = rule.model_copy(update={"checks": [_narrowed(check, turn) for check in rule.checks]})
    case = contents.cases[run.address][1] if rule_id == run.rule else None
    mended = _as_corrected(contents, run, correction)
    facts = ConversationFacts(contents.suite, mended, contents.agent(run.agent).is_imported)
    return [failure for failure in check_run(facts, rule, case).failures if _concerns(failure, correction)]


def _concerns(failure: Failure, correction: Correction) -> bool:
    if correction.calls:  # the turn would go on from there, so only its calls can be held to anything yet
        return failure.certain and failure.turn == correction.of.turn and failure.call is not None
    return failure.certain and failure.turn in (correction.of.turn, None)


def _narrowed(check: Check, turn: int) -> Check:
    """A check tells only of its first failure, and one in an earlier turn must not hide this turn's."""
    holds_in_every_turn = check.turn in (None, "all") and check.called is None
    return check.model_copy(update={"turn": turn}) if holds_in_every_turn else check


def _as_corrected(contents: Contents, run: Run, correction: Correction) -> Run:
    """The turn ends with the corrected message. Later turns stay, for the checks that look at those."""
    number, place = correction.of.turn, correction.of.place
    in_turn = agent_messages(run, number)
    end = in_turn[-1].place
    messages = [*run.messages[:place], corrected_message(run, correction), *run.messages[end + 1 :]]
    calls = [ToolCall(**call) for each in in_turn[: correction.of.number] for call in calls_in(messages[each.place])]
    said = {"reply": correction.text}
    if not correction.calls and answers_in_json(contents, run, number):
        whole = corrected_turn(run, correction)
        said = {key: whole[key] for key in ("profile", "reply", "route") if key in whole}
    mended = Turn.model_validate(said | {"tool_calls": calls, "message": place})
    later = [turn.model_copy(update={"message": turn.message - (end - place)}) for turn in run.turns[number:]]
    turns = [*run.turns[: number - 1], mended, *later]
    return run.model_copy(update={"messages": messages, "turns": turns, "status": "complete"})
