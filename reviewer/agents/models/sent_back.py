"""What goes back to a server with the earlier messages of a conversation.

Reasoning and signatures are of use only to the server that gave them, and others refuse them. So they are taken from
the answers that it gave in this conversation, never from a case's context or a stored run.
"""

from weakref import WeakKeyDictionary

from reviewer.agents.answers.answer import Answer
from reviewer.agents.answers.json_text import mend
from reviewer.agents.models.dialect import EARLIER_REASONING, Dialect
from reviewer.basics.records import JsonObject
from reviewer.model.live_run import LiveRun
from reviewer.model.suite import Message
from reviewer.model.transcript import text_of

_PROVIDER_FIELDS = ("reasoning", "reasoning_content", "reasoning_details")

# Kept by conversation and not by connection, since a talk connects anew for each thing that is said.
_ANSWERS: WeakKeyDictionary[LiveRun, dict[int, Answer]] = WeakKeyDictionary()


def answers_in(live: LiveRun) -> dict[int, Answer]:
    """The model's answers in this conversation, by their place among its messages. The caller adds to it."""
    return _ANSWERS.setdefault(live, {})


def chat_message(message: Message, answer: Answer | None, dialect: Dialect, with_tools: bool) -> Message:
    """`answer` is the one that this message was made from, if this server gave it."""
    sent = _without(message, *_PROVIDER_FIELDS)
    if message.get("role") != "assistant":
        return sent
    if answer is None:
        sent = _without_signatures(sent)
    elif with_tools and EARLIER_REASONING not in dialect.without:
        sent |= _reasoning_fields(answer)
    if dialect.reasoning_required:
        sent["reasoning_content"] = text_of(message.get("reasoning_content") or message.get("reasoning") or "")
    return sent


def _without_signatures(message: Message) -> Message:
    if not message.get("tool_calls"):
        return message
    return message | {"tool_calls": [_without(call, "extra_content") for call in message["tool_calls"]]}


def _reasoning_fields(answer: Answer) -> JsonObject:
    """Under the names that the server used. Reasoning that came in think tags has no field to go back in."""
    fields = {
        answer.reasoning_key: mend("".join(answer.arriving.reasoning)),
        "reasoning_details": answer.reasoning_details,
    }
    return {name: value for name, value in fields.items() if value}


def response_items(translated: list[JsonObject], answer: Answer | None, dialect: Dialect) -> list[JsonObject]:
    """A message as items of the Responses API: the server's own if they hold more than the `translated` ones do."""
    if answer is None or EARLIER_REASONING in dialect.without or not _holds_more(answer.output, translated):
        return translated
    # Each call takes its id from the translated one, since that is the id that its result refers to.
    calls = iter(items_of_type(translated, "function_call"))
    items = [item | next(calls) if item.get("type") == "function_call" else item for item in answer.output]
    return _without_empty_reasoning(items)


def _without_empty_reasoning(items: list[JsonObject]) -> list[JsonObject]:
    if all(item.get("encrypted_content") or item.get("content") for item in items_of_type(items, "reasoning")):
        return items
    # Nothing is stored at the server, so it would look in vain for reasoning that is named only by an id.
    return [_without(item, "id") for item in items if item.get("type") != "reasoning"]


def _holds_more(output: list[JsonObject], translated: list[JsonObject]) -> bool:
    """Whether the output has the text and every call, and reasoning or a phase besides."""
    same_calls = len(items_of_type(output, "function_call")) == len(items_of_type(translated, "function_call"))
    text_missing = any("role" in item for item in translated) and not items_of_type(output, "message")
    extras = any(item.get("type") == "reasoning" or item.get("phase") for item in output)
    return same_calls and extras and not text_missing


def items_of_type(items: list[JsonObject], kind: str) -> list[JsonObject]:
    return [item for item in items if item.get("type") == kind]


def _without(fields: JsonObject, *names: str) -> JsonObject:
    return {name: value for name, value in fields.items() if name not in names}
