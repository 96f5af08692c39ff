"""An agent's message as the fields of a form, and those fields as a correction."""

import json
from typing import NamedTuple

from reviewer.basics.errors import UserError
from reviewer.basics.text import as_json
from reviewer.model.corrected_answer import (
    AgentMessage,
    Correction,
    agent_messages,
    as_sent,
    corrected_turn,
    turn_object,
)
from reviewer.model.run import Run
from reviewer.review.correction_checks import answers_in_json, read_calls, read_json
from reviewer.workspace.contents import Contents

_NO_CALL_YET = {"name": "", "arguments": {}}


class AnswerDraft(NamedTuple):
    sends: str  # "words" or "calls"
    words: str
    calls: str
    profile: str  # empty if the agent's answers hold none
    route: str  # likewise


def draft_of(contents: Contents, run: Run, message: AgentMessage, earlier: Correction | None) -> AnswerDraft:
    """Filled in with the agent's own message, or with an earlier correction of it."""
    sent = as_sent(run, message)
    given = earlier or sent
    calls = given.calls or sent.calls or [_NO_CALL_YET]
    draft = AnswerDraft("calls" if given.calls else "words", given.text, _indented(calls), "", "")
    if not answers_in_json(contents, run, message.turn):
        return draft
    real = turn_object(run, message.turn)
    if given.calls:
        return _with_turn(contents, draft, real)
    is_the_turn_itself = earlier is None and real and message == agent_messages(run, message.turn)[-1]
    turn = real if is_the_turn_itself else corrected_turn(run, given)
    return _with_turn(contents, draft._replace(words=str(turn.get("reply", given.text))), turn)


def _with_turn(contents: Contents, draft: AnswerDraft, turn: dict[str, object]) -> AnswerDraft:
    suite = contents.suite
    has_profile = "profile" in turn or (suite.profile is not None and not suite.profile_tool)
    route = "person" if turn.get("route") == "person" else "agent"
    return draft._replace(profile=_indented(turn.get("profile", {})) if has_profile else "", route=route)


def correction_from(run: Run, message: AgentMessage, draft: AnswerDraft, has_profile: bool) -> Correction:
    """Raises UserError for JSON that cannot be read. A new reply alone is stored as plain text."""
    words = draft.words.strip()
    if draft.sends == "calls":
        calls = read_calls(read_json(draft.calls, "The call")) if draft.calls.strip() else []
        if not calls:
            raise UserError("There is no call. Write one, or press Ctrl+T to send words alone.")
        return Correction(message, words, calls)
    if not (draft.route and words):
        return Correction(message, words)
    profile = {"profile": read_json(draft.profile, "The profile")} if has_profile else {}
    turn, real = profile | {"reply": words, "route": draft.route}, turn_object(run, message.turn)
    only_the_reply = turn | {"reply": real.get("reply")} == {key: real.get(key) for key in turn}
    return Correction(message, words if only_the_reply and not words.startswith("{") else as_json(turn))


def _indented(value: object) -> str:
    only = value[0] if isinstance(value, list) and len(value) == 1 else value
    return json.dumps(only, ensure_ascii=False, indent=2)
