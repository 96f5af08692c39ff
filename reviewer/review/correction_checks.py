"""Refuses a correction that the agent could not have sent: one that fits neither its schema nor its tools."""

from typing import Any

from reviewer.agents.answers.json_text import parse
from reviewer.agents.failures import Invalid
from reviewer.agents.version import offered
from reviewer.basics.errors import UserError
from reviewer.basics.records import JsonObject
from reviewer.basics.text import listed, nearest, one_line
from reviewer.model.corrected_answer import Correction, is_as_sent, turn_object
from reviewer.model.run import Run
from reviewer.workspace.contents import Contents

MOST_CHARACTERS = 200_000
_TURN_KEYS = ("profile", "reply", "route", "confidence")
_CALL_SHAPE = '{"name": "a_tool", "arguments": {"order": 7}}'


def require_fit(contents: Contents, run: Run, correction: Correction) -> None:
    if len(correction.text) + len(str(correction.calls)) > MOST_CHARACTERS:
        raise UserError(f"The correction has over {MOST_CHARACTERS:,} characters. Give just the one message.")
    if not (correction.text or correction.calls):
        raise UserError("The correction is empty. Write what the agent should have said, or give a tool call.")
    for call in correction.calls:
        _require_call(contents, run, call)
    if not correction.calls and answers_in_json(contents, run, correction.of.turn):
        _require_turn(contents, turn_object(run, correction.of.turn), correction.text)
    if is_as_sent(run, correction):
        raise UserError("That is just what the agent sent. Change what is wrong in it.")


def answers_in_json(contents: Contents, run: Run, turn: int) -> bool:
    """An answer that gave no valid turn does not show how it was meant, so there the suite decides."""
    if turn_object(run, turn):
        return True
    return turn > len(run.turns) and not (contents.suite.plain_text or contents.agent(run.agent).is_imported)


def tool_schemas(contents: Contents, run: Run) -> dict[str, JsonObject | None]:
    """The parameters of each tool on offer, by its name. Many logs do not say what was on offer."""
    tools = run.details.get("tools") or contents.agent(run.agent).tools or offered(contents.suite.tools)
    functions = [tool["function"] for tool in tools if isinstance(tool.get("function"), dict)]
    return {str(function.get("name")): function.get("parameters") for function in functions}


def read_json(text: str, subject: str) -> Any:
    try:
        return parse(text)
    except ValueError as error:
        raise UserError(f"{subject} is not valid JSON: {one_line(str(error), 120)}.") from None


def read_calls(given: Any) -> list[JsonObject]:
    """One call or a list of them, in our short shape or as an export has them."""
    return [_read_call(call) for call in (given if isinstance(given, list) else [given])]


def _read_call(call: Any) -> JsonObject:
    call = call.get("function", call) if isinstance(call, dict) else call
    if not isinstance(call, dict) or not call.keys() <= {"name", "arguments"}:
        raise UserError(f"A tool call has a name and arguments, and nothing else: {_CALL_SHAPE}")
    name, arguments = call.get("name"), call.get("arguments", {})
    if not isinstance(name, str) or not name.strip():
        raise UserError(f"The call needs the name of a tool: {_CALL_SHAPE}")
    if isinstance(arguments, str):
        arguments = read_json(arguments, f'"arguments" of {name}')
    if not isinstance(arguments, dict):
        raise UserError(f"The arguments of {name} must be a JSON object: {_CALL_SHAPE}")
    return {"name": name.strip(), "arguments": arguments}


def _require_call(contents: Contents, run: Run, call: JsonObject) -> None:
    name, schemas = call["name"], tool_schemas(contents, run)
    if schemas and name not in schemas:
        meant = nearest(name, schemas)
        fix = f"Did you mean {meant}?" if meant else f"It has: {listed(schemas, 15)}."
        raise UserError(f"The agent has no tool named {one_line(name)!r}. {fix}")
    _require_schema(schemas.get(name), call["arguments"], name)
    if name == contents.suite.profile_tool:
        _require_schema(contents.suite.profile, call["arguments"], "profile")


def _require_turn(contents: Contents, sent: JsonObject, text: str) -> None:
    suite = contents.suite
    schema = None if suite.profile_tool else suite.profile
    needed = [key for key in _TURN_KEYS[:3] if key in sent] or ["reply", "route"]
    needed = list(dict.fromkeys(["profile", *needed] if schema is not None else needed))
    turn = _whole_turn(text, needed, [*_TURN_KEYS, *sent]) if text.startswith("{") else sent | {"reply": text}
    if missing := [key for key in needed if key not in turn]:
        raise UserError(f"The agent's answer has no {missing[0]} to keep. Give JSON with {listed(needed, 3)}.")
    _require_values(turn, needed)
    _require_schema(schema, turn.get("profile"), "profile")


def _whole_turn(text: str, needed: list[str], known: list[str]) -> JsonObject:
    turn: JsonObject = read_json(text, "The correction")
    shape = f"A whole turn has {listed(needed, 3)}. To change only the reply, give plain text."
    if unknown := [key for key in turn if key not in known]:
        raise UserError(f"The correction has the unknown key {one_line(unknown[0])!r}. {shape}")
    if missing := [key for key in needed if key not in turn]:
        raise UserError(f"The correction has no {missing[0]}. {shape}")
    return turn


def _require_values(turn: JsonObject, needed: list[str]) -> None:
    if not isinstance(turn["reply"], str) or not turn["reply"].strip():
        raise UserError("The reply is empty, or is not text. Write what the agent should have said.")
    if ("route" in needed or "route" in turn) and turn["route"] not in ("agent", "person"):
        raise UserError('The route must be "agent" or "person".')
    if not isinstance(turn.get("profile"), dict | None):
        raise UserError("The profile must be a JSON object.")
    confidence = turn.get("confidence")
    if confidence is not None and not (type(confidence) in (int, float) and 0 <= confidence <= 1):
        raise UserError("The confidence must be a number from 0 to 1.")


def _require_schema(schema: JsonObject | None, value: Any, subject: str) -> None:
    from jsonschema import Draft202012Validator, SchemaError, validators

    from reviewer.agents.answers.schema_checker import SchemaChecker

    if schema is None:
        return
    try:
        # A log's schemas, unlike a suite's, have not been looked at before.
        validators.validator_for(schema, default=Draft202012Validator).check_schema(schema)
        SchemaChecker(schema, subject).checked(value)
    except SchemaError as error:
        why = one_line(error.message, 120)
        raise UserError(f"{subject} cannot be checked, as its schema is faulty: {why}. Give words instead.") from None
    except Invalid as error:
        raise UserError(f"In the correction, {error}.") from None
