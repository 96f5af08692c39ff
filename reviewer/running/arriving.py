"""What can be shown of an answer that has not ended."""

from typing import NamedTuple

from reviewer.basics.records import JsonObject
from reviewer.model.live_run import Arriving
from reviewer.model.suite import Suite


class AnswerSoFar(NamedTuple):
    reply: str = ""
    profile: JsonObject | None = None  # only values that the agent has finished saying
    whole: bool = False  # whether the profile is known to have ended


def said_so_far(suite: Suite, arriving: Arriving, plain_text: bool) -> AnswerSoFar:
    from reviewer.agents.answers.partial_json import partial_object, partial_turn

    text = "".join(arriving.content)
    turn: JsonObject = {"reply": text} if plain_text else partial_turn(text)
    for name, arguments in arriving.calls:
        if name == suite.profile_tool:
            return AnswerSoFar(turn.get("reply", ""), partial_object("".join(arguments)))
    if not turn and text.lstrip()[:1] not in "{`":
        return AnswerSoFar(text)  # not JSON at all, which the reviewer may as well see now
    reply_follows_profile = "reply" in turn and 0 <= text.find('"profile"') < text.rfind('"reply"')
    return AnswerSoFar(turn.get("reply", ""), turn.get("profile"), whole=reply_follows_profile)
