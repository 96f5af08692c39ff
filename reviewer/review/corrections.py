"""What the agent should have sent, as a person gives it: which message it replaces, and the verdict that holds it."""

from collections.abc import Sequence
from dataclasses import replace

from reviewer.agents.answers.json_text import mend
from reviewer.basics.errors import UserError
from reviewer.basics.records import JsonObject
from reviewer.basics.text import as_json, count, listed
from reviewer.model.checking.conversation_facts import ConversationFacts, parsed
from reviewer.model.checking.failure import Failure
from reviewer.model.corrected_answer import AgentMessage, Correction, agent_messages, calls_in
from reviewer.model.run import Run
from reviewer.model.verdict import Event
from reviewer.review.correction_checks import read_calls, read_json, require_fit
from reviewer.review.faults import faults
from reviewer.review.marking import Mark, why_not
from reviewer.workspace.workspace import Workspace


def with_correction(workspace: Workspace, mark: Mark, text: str) -> Mark:
    """From a script. `text` is words, a whole turn, or JSON with `tool_calls` or the number of a `message`."""
    if reason := why_not(workspace, mark.run, mark.rule):
        raise UserError(reason)
    run = workspace.run(mark.run.id)
    messages = _messages_of_turn(run, mark.turn)
    words, calls, number = _parts(mend(text).strip())
    if number is None:
        suspected = faults(workspace, mark.run, mark.rule or mark.run.rule)
        with_same_tool = _message_with_these_tools(run, messages, calls)
        message = with_same_tool or message_at_fault(workspace, run, messages, suspected)
    elif 1 <= number <= len(messages):
        message = messages[number - 1]
    else:
        raise UserError(f'There is no "message" {number} in that turn. It has:\n{_menu(run, messages)}')
    return corrected(workspace, mark, Correction(message, words, calls))


def without_correction(workspace: Workspace, mark: Mark) -> Mark:
    """The turn at fault stays, unless the mark names another."""
    earlier = present_correction(workspace, mark)
    if earlier is None:
        rule = mark.rule or mark.run.rule
        raise UserError(f"{workspace.reviewer} has no correction on run {mark.run.id} under rule {rule}.")
    return replace(mark, turn=mark.turn or earlier.turn, drops_correction=True)


def present_correction(workspace: Workspace, mark: Mark) -> Event | None:
    """The verdict that this mark would replace, if that holds a correction."""
    own = workspace.standing(mark.run, mark.rule).opinions.get(workspace.reviewer)
    return own if own and own.has_correction else None


def corrected(workspace: Workspace, mark: Mark, correction: Correction) -> Mark:
    """The mark, broken at the corrected turn. Raises UserError for a correction that the agent could not have sent."""
    require_fit(workspace, workspace.run(mark.run.id), correction)
    return replace(
        mark,
        verdict="broken",
        turn=correction.of.turn,
        correction=correction.text,
        corrected_calls=as_json(list(correction.calls)) if correction.calls else "",
        corrected_message=correction.of.number,
    )


def message_at_fault(
    workspace: Workspace, run: Run, messages: list[AgentMessage], suspected: Sequence[Failure]
) -> AgentMessage:
    """Of one turn's messages, the first with a call that a check finds at fault, and else the reply."""
    calls = ConversationFacts(workspace.suite, run).all_calls
    places = {calls[fault.call].message for fault in suspected if fault.call is not None}
    return next((message for message in messages if message.place in places), messages[-1])


def what_it_does(run: Run, message: AgentMessage) -> str:
    tools = _tools_called(run, message)
    return f"the call to {listed(tools, 3)}" if tools else "the reply"


def _messages_of_turn(run: Run, turn: int | None) -> list[AgentMessage]:
    if turn is None and run.answers > 1:
        raise UserError(f"Run {run.id} has {count(run.answers, 'turn')}. Name the one to put right with --turn.")
    messages = agent_messages(run, turn or 1)
    if not messages:
        raise UserError(f"The agent sent nothing in turn {turn or 1} of run {run.id}, so nothing can be replaced.")
    return messages


def _parts(text: str) -> tuple[str, list[JsonObject], int | None]:
    """The words, the calls and the number of the message. Any other JSON is the agent's answer as it stands."""
    is_meant_as_call = text.startswith("{") and '"tool_calls"' in text
    given = read_json(text, "The correction") if is_meant_as_call else parsed(text)
    if not isinstance(given, dict) or not ("tool_calls" in given or ("reply" in given and "message" in given)):
        return text, [], None
    number, calls = given.pop("message", None), read_calls(given.pop("tool_calls", None) or [])
    if number is not None and type(number) is not int:
        raise UserError('"message" is a number: which of the agent\'s messages in that turn to replace, from 1.')
    return _words(given, beside_calls=bool(calls)), calls, number


def _words(given: JsonObject, beside_calls: bool) -> str:
    if given.keys() <= {"reply"} and isinstance(given.get("reply", ""), str):
        return str(given.get("reply", "")).strip()
    if beside_calls:
        raise UserError('Beside "tool_calls", a correction takes only "reply", which is text, and "message".')
    return as_json(given)


def _message_with_these_tools(run: Run, messages: list[AgentMessage], calls: list[JsonObject]) -> AgentMessage | None:
    wanted = {call["name"] for call in calls}
    found = [message for message in messages if wanted.intersection(_tools_called(run, message))]
    if len(found) > 1:
        raise UserError(f'That turn has several such calls. Add "message": N to say which:\n{_menu(run, messages)}')
    return found[0] if found else None


def _tools_called(run: Run, message: AgentMessage) -> list[str]:
    return [call["name"] for call in calls_in(run.messages[message.place])]


def _menu(run: Run, messages: list[AgentMessage]) -> str:
    return "\n".join(f"  {message.number}: {what_it_does(run, message)}" for message in messages)
