"""What the built-in agent is told. It is built from the suite and its rules alone, never from a case."""

import json

from reviewer.basics.records import JsonObject, digest
from reviewer.basics.text import as_json
from reviewer.model.suite import Suite

_KINDS = {"must-do": "Must do", "must-not": "Must not", "may": "May"}
_NO_BLANK = object()


def system_prompt(suite: Suite) -> str:
    if suite.system_prompt == "none":
        return ""
    if suite.own_prompt is not None:
        return suite.own_prompt
    rules = "\n".join(f"{rule.id}. {_KINDS[rule.kind]}: {' '.join(rule.text.split())}" for rule in suite.accepted)
    parts = [suite.instructions.strip()]
    if rules:
        parts.append(f"Rules:\n{rules}")
    if not suite.plain_text:
        parts.append(_how_to_answer(suite))
    return "\n\n".join(part for part in parts if part)


def prompt_hash(suite: Suite) -> str:
    """A hash of the suite's share in an agent version. When it changes, earlier runs had another prompt."""
    tools = [tool.model_dump(exclude={"result"}) for tool in suite.tools]
    return digest(system_prompt(suite), suite.profile, suite.plain_text, tools, suite.handover_tool, suite.profile_tool)


def _how_to_answer(suite: Suite) -> str:
    keys = [
        '- "reply": what you say to the human.',
        '- "route": "person" to hand the conversation to a person, otherwise "agent".',
        '- "confidence": how sure you are of the route, from 0 to 1.',
    ]
    if suite.profile is not None and suite.profile_tool is None:
        schema = json.dumps(suite.profile, ensure_ascii=False, separators=(",", ":"))
        keys.insert(0, f'- "profile": the whole profile as it now stands, following this JSON Schema: {schema}')
        # Shown only a schema, a small model fills every field with something made up.
        blank = _blank(suite.profile)
        if blank is not _NO_BLANK:
            answer = {"profile": blank, "reply": "Gladly. What can you tell me?", "route": "agent", "confidence": 0.9}
            keys.append(f"\nExample.\nHuman: Hello, I need some help.\nYou: {as_json(answer)}")
    return "\n".join(["Answer each message with one JSON object and nothing else. Its keys, in this order:", *keys])


def _blank(schema: object) -> object:
    """The value that says nothing, where the schema plainly has one."""
    if not isinstance(schema, dict):
        return _NO_BLANK
    stated = schema.get("type")
    types = stated if isinstance(stated, list) else [stated]
    if "null" in types or None in schema.get("enum", ()) or {"type": "null"} in schema.get("anyOf", ()):
        return None
    if "array" in types and not schema.get("minItems"):
        return []
    return _blank_object(schema.get("properties", {}))


def _blank_object(properties: JsonObject) -> object:
    fields = {name: _blank(schema) for name, schema in properties.items()}
    return fields if fields and _NO_BLANK not in fields.values() else _NO_BLANK
