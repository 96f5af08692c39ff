"""Makes a case that puts an agent where a stored run was before one of its turns."""

from dataclasses import dataclass

from reviewer.basics.errors import UserError
from reviewer.basics.records import digest
from reviewer.basics.text import count
from reviewer.model.checking.conversation_facts import Call, ConversationFacts
from reviewer.model.run import UNRECORDED_CALLS, Run
from reviewer.model.suite import PROMPT_ROLES, Case, Message, Pin, RecordedCall
from reviewer.model.transcript import text_of
from reviewer.running.case_script import leading_prompts, prompt_from_log
from reviewer.running.logged_tools import as_tools, stated_tools, tools_from_calls
from reviewer.workspace.contents import Contents


@dataclass(frozen=True)
class Pinned:
    """A case that has no id, check or expectation yet, and the ways in which it is not quite the run."""

    case: Case
    guessed_tools: int  # worked out from calls, as the run lists none
    lost_tools: int  # listed, but in a form that cannot be offered again
    loses_attachment: bool  # the human's message holds more than text
    prompt_is_replaced: bool  # the log's prompt gives way to the suite's


def pin(contents: Contents, run: Run, turn: int) -> Pinned:
    """`turn` is from 1. Raises UserError if the run has no such turn."""
    _, source = contents.cases.get(run.address, (None, Case(id=run.case, written_by="imported")))
    asked = _humans_message(run, turn)
    prompt = _log_prompt(contents, run)
    stated = stated_tools(contents, run)
    listed = as_tools(stated or tools_from_calls(contents, run))
    declared = {tool.name for tool in contents.suite.tools}
    tools = [tool for tool in listed if tool.name not in declared]
    content = run.messages[asked].get("content")
    case = Case(
        id="",
        written_by=source.written_by,
        context=_earlier_messages(contents, run, source, asked),
        turns=[text_of(content)],
        tool_results=_canned_results(contents, run, source),
        state=source.state,
        route=source.route if turn == run.answers else "agent",
        pinned=Pin(run=run.id, turn=turn, system_prompt=prompt, tools=tools, calls=_calls(contents, run, source, turn)),
    )
    return Pinned(
        case,
        guessed_tools=0 if stated else len(tools),
        lost_tools=len(stated) - len(listed) if stated else 0,
        loses_attachment=_has_attachment(content),
        prompt_is_replaced=bool(prompt) and not contents.suite.leaves_prompt_to_logs,
    )


def _has_attachment(content: object) -> bool:
    return isinstance(content, list) and not all("text" in part for part in content)


def _humans_message(run: Run, turn: int) -> int:
    """The place of the message that the turn answers."""
    last = len(run.turns) if run.status == "complete" else len(run.turns) + 1
    if turn > last:
        raise UserError(f"Run {run.id} has {count(last, 'turn')}, so there is no turn {turn} to pin.")
    start = run.turns[turn - 2].message if turn > 1 else 0
    end = run.turns[turn - 1].message if turn <= len(run.turns) else len(run.messages)
    asked = [place for place in range(start, end) if run.messages[place].get("role") == "user"]
    if not asked:
        raise UserError(f"In run {run.id}, turn {turn} answers no message from the human, so no case can start there.")
    return asked[-1]


def _log_prompt(contents: Contents, run: Run) -> list[str] | None:
    """None where the suite gave the prompt. The case then follows each edit to it, which is what it is for."""
    if contents.agent(run.agent).is_imported or prompt_from_log(contents, run.address) == leading_prompts(run.messages):
        return [text_of(message.get("content")) for message in leading_prompts(run.messages)]
    return None


def _earlier_messages(contents: Contents, run: Run, source: Case, asked: int) -> list[Message]:
    """Without the prompts of the suite and of the agent itself, which each run gets afresh."""
    earlier = run.messages[:asked]
    if contents.agent(run.agent).is_imported:
        return earlier[len(leading_prompts(earlier)) :]
    return [message for message in earlier if message.get("role") not in PROMPT_ROLES or message in source.context]


def _canned_results(contents: Contents, run: Run, source: Case) -> dict[str, object]:
    """A run whose tools gave one result to any call goes on so."""
    if contents.agent(run.agent).is_imported or source.pinned:
        return source.tool_results
    says_ok = [tool.name for tool in contents.suite.tools if tool.result is None]
    return dict.fromkeys(says_ok, "ok") | source.tool_results


def _calls(contents: Contents, run: Run, source: Case, turn: int) -> list[RecordedCall]:
    """This turn's, in order. Any other call has the result that it last had before, or else first had after."""
    facts = ConversationFacts(contents.suite, run, contents.agent(run.agent).is_imported)
    unrecorded = run.details.get(UNRECORDED_CALLS) or ()
    answered = [call for call in facts.all_calls if call.result is not None and call.id not in unrecorded]
    nearest_first = sorted(answered, key=lambda call: (1, call.place) if call.turn > turn else (0, -call.place))
    recorded = [_recorded(call) for call in answered if call.turn == turn]
    return _with_new(recorded, [*map(_recorded, nearest_first), *(source.pinned.calls if source.pinned else ())])


def _with_new(recorded: list[RecordedCall], more: list[RecordedCall]) -> list[RecordedCall]:
    seen = {digest(call.name, call.arguments) for call in recorded}
    new: dict[str, RecordedCall] = {}
    for call in more:
        new.setdefault(digest(call.name, call.arguments), call)
    return recorded + [call for key, call in new.items() if key not in seen]


def _recorded(call: Call) -> RecordedCall:
    return RecordedCall(name=call.name, arguments=call.arguments, result=call.result)
