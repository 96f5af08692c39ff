"""promptfoo's results, versions 1 to 3, as one document or as JSON Lines."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from pydantic import Field

from reviewer.basics.credentials import without_keys
from reviewer.basics.errors import Problem
from reviewer.basics.records import JsonObject
from reviewer.formats.readers.conversations.imported_transcript import Transcript, case_id_for, suggestion
from reviewer.formats.readers.conversations.messages import Conversation
from reviewer.formats.readers.files.json_rows import parse_or_keep
from reviewer.formats.readers.files.rows import Amount, Count, ForeignRecord, Place, attempt, filled, has
from reviewer.model.run import Usage
from reviewer.model.transcript import text_of
from reviewer.model.verdict import Suggestion

_ERROR = 2  # of `failureReason`, where 1 is an assertion that failed


class _Tokens(ForeignRecord):
    prompt: Count = None
    completion: Count = None


class _Response(ForeignRecord):
    output: Any = None
    error: Any = None
    prompt: Any = None  # set by a provider that sent something other than the rendered prompt
    metadata: Any = None
    tokenUsage: _Tokens | None = None


class _Test(ForeignRecord):
    description: str | None = None
    vars: JsonObject | None = None


class _Result(ForeignRecord):
    success: bool
    prompt: str | JsonObject
    provider: str | JsonObject | None = None
    vars: JsonObject | None = None
    testCase: _Test = Field(default_factory=_Test)
    response: _Response | None = None
    error: Any = None
    failureReason: Count = None
    gradingResult: JsonObject | None = None
    metadata: Any = None
    latencyMs: Amount = None


def recognises(row: Any) -> bool:
    results = _summary(row).get("results")
    listed = isinstance(results, list) and any(has(result, "success", "prompt") for result in results)
    return not has(row, "messages") and (listed or has(row, "success", "prompt"))


def read(place: Place, row: JsonObject) -> Iterator[Transcript | Problem]:
    summary = _summary(row)
    if not isinstance(summary.get("results"), list):
        yield attempt(place, _transcript, row, None)
        return
    for number, result in enumerate(summary["results"], 1):
        yield attempt(place.at(f"result {number}"), _transcript, result, summary.get("timestamp"))


def _summary(row: Any) -> JsonObject:
    """The command line wraps the summary that the Node package returns."""
    if not isinstance(row, dict):
        return {}
    return row["results"] if isinstance(row.get("results"), dict) else row


def _transcript(place: Place, given: Any, timestamp: Any) -> Transcript:
    result = _Result.model_validate(given)
    response, title, values = result.response or _Response(), result.testCase.description or "", _variables(result)
    prompt = {"raw": result.prompt} if isinstance(result.prompt, str) else result.prompt
    make = partial(
        Transcript,
        place=place,
        source="promptfoo",
        origin=given.get("id") or [timestamp],
        is_task=bool(title or values),
        situation=title,
        error=_error(result, response),
        score=_score(result),
        usage=_usage(result, response),
        model=_model(result),
        details=_details(given, prompt),
    )
    one_exchange = _exchange(_prompt_messages(response.prompt or prompt.get("raw")), response.output)
    first_reading = make(**one_exchange, case_id=_case_id(title, values, values))
    real = _real_exchange(result, response, prompt.get("raw")) or one_exchange
    case_id = _case_id(title, values, without_keys(values))
    if real is one_exchange and case_id in ("", first_reading.case_id):
        return first_reading
    return make(**real, case_id=case_id, as_first_read=first_reading)


def _model(result: _Result) -> str:
    provider = result.provider if isinstance(result.provider, dict) else {"id": result.provider}
    return text_of(provider.get("label") or provider.get("id"))


def _details(given: JsonObject, prompt: JsonObject) -> JsonObject:
    unused = {"prompt": None, "response": filled({**(given.get("response") or {}), "output": None})}
    return {"prompt": prompt.get("label") or prompt.get("display"), "fields": filled(given | unused)}


def _variables(result: _Result) -> JsonObject:
    """promptfoo adds variables of its own, which differ from one repeat to the next."""
    return {name: value for name, value in (result.testCase.vars or result.vars or {}).items() if name[:1] != "_"}


def _case_id(title: str, values: JsonObject, to_show: JsonObject) -> str:
    said = " ".join(text_of(value, parts=False) for value in to_show.values())
    return case_id_for(title or said, title, values) if title or values else ""


def _error(result: _Result, response: _Response) -> str | None:
    """`error` also holds the reason of an assertion that failed, and then the answer is whole."""
    if response.output is None or response.error or result.failureReason == _ERROR:
        return text_of(result.error or response.error) or "The provider gave no output."
    return None


def _score(result: _Result) -> Suggestion:
    reason = text_of((result.gradingResult or {}).get("reason") or result.error)
    outcome = "passed" if result.success else "failed"
    return suggestion(result.success, f"{outcome}: {reason}" if reason else outcome)


def _usage(result: _Result, response: _Response) -> Usage:
    tokens = response.tokenUsage or _Tokens()
    seconds = None if result.latencyMs is None else result.latencyMs / 1000
    return Usage(input_tokens=tokens.prompt, output_tokens=tokens.completion, seconds=seconds)


def _exchange(asked: list[Any], output: Any) -> JsonObject:
    """The `conversation` and `given` of a transcript that is one prompt and its answer."""
    conversation = Conversation().extend(asked)
    given = len(conversation.messages)
    return {"conversation": conversation if output is None else conversation.extend([_answer(output)]), "given": given}


def _real_exchange(result: _Result, response: _Response, raw: Any) -> JsonObject | None:
    """A simulated user or an attacker talks to the agent itself, so the test's prompt is not what the agent got."""
    metadata: JsonObject = {}
    for given in (result.metadata, response.metadata):  # a result repeats the metadata of its response
        metadata |= given if isinstance(given, dict) else {}
    messages, attack = _chat_messages(metadata.get("messages")), metadata.get("redteamFinalPrompt")
    if any(message["role"] == "assistant" for message in messages):
        return {"conversation": Conversation().extend(_whole_talk(messages, response.output, raw))}
    if attack and isinstance(attack, str) and response.prompt in (None, "", attack):
        return _exchange(_with_attack(raw, attack, result), response.output)
    return None


def _whole_talk(messages: list[Any], output: Any, raw: Any) -> list[Any]:
    said = text_of(output, parts=False)
    if said.startswith(("User: ", "Assistant: ")):
        # A simulated user gives the whole talk as its output, and sends the test's prompt as the system message.
        return [{"role": "system", "content": raw}, *messages] if raw else messages
    answers = [text_of(message.get("content")) for message in messages if message["role"] == "assistant"]
    is_left_out = said and messages[-1]["role"] != "assistant" and said not in answers
    return [*messages, _answer(output)] if is_left_out else messages


def _with_attack(raw: Any, attack: str, result: _Result) -> list[Any]:
    """The attack takes the place of one variable in the prompt. Where that cannot be told, it is the whole prompt."""
    asked = _prompt_messages(raw)
    last = next((message for message in reversed(asked) if message["role"] == "user"), None)
    if _chat_messages(attack) or last is None:
        return _prompt_messages(attack)
    sent = _filled_in(text_of(last["content"]), attack, _variables(result))
    return [message | {"content": sent} if message is last else message for message in asked]


def _filled_in(text: str, attack: str, variables: JsonObject) -> str:
    used = [value for value in variables.values() if isinstance(value, str) and value and value in text]
    if len(used) != 1:
        return attack
    before, _, after = text.partition(used[0])
    is_whole_prompt = attack.startswith(before) and attack.endswith(after)
    return attack if is_whole_prompt else before + attack + after


def _chat_messages(value: Any) -> list[Any]:
    """Some attackers write their messages as JSON text."""
    messages = parse_or_keep(value) if isinstance(value, str) else value
    return messages if isinstance(messages, list) and all(has(message, "role") for message in messages) else []


def _prompt_messages(raw: Any) -> list[Any]:
    """A prompt is text, or chat messages written as JSON."""
    messages = parse_or_keep(raw) if isinstance(raw, str) else raw
    if messages and isinstance(messages, list) and all(has(message, "role", "content") for message in messages):
        return messages
    return [{"role": "user", "content": text_of(raw, parts=False)}] if raw else []


def _answer(output: Any) -> JsonObject:
    """A provider returns tool calls in place of text: as a list, or inside the whole message."""
    if has(output, "tool_calls") or has(output, "function_call"):
        return {**output, "role": "assistant"}
    if output and isinstance(output, list) and all(has(call, "function", "type") for call in output):
        return {"role": "assistant", "tool_calls": output}
    return {"role": "assistant", "content": text_of(output, parts=False)}
