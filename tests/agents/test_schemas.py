import json

import pytest
from jsonschema import Draft202012Validator

from reviewer.agents.answers.strict_schema import turn_shape
from tests.support.server import turn

PLACE = {"type": "object", "properties": {"city": {"type": "string"}, "zip": {"type": "integer", "default": 1}}}
PROFILES = {
    "nested": {"type": "object", "properties": {"at": PLACE, "all": {"type": "array", "items": PLACE}}},
    "$defs": {"properties": {"at": {"$ref": "#/$defs/place", "description": "Where"}}, "$defs": {"place": PLACE}},
    "definitions": {"properties": {"at": {"allOf": [{"$ref": "#/definitions/p"}]}}, "definitions": {"p": PLACE}},
    "a reference as the root": {"$ref": "#/$defs/place", "$defs": {"place": PLACE}},
    "a reference to a sibling": {"properties": {"at": PLACE, "to": {"$ref": "#/properties/at"}}},
    "recursion": {"type": "object", "properties": {"boss": {"$ref": "#"}, "team": {"items": {"$ref": "#"}}}},
    "allOf": {"allOf": [PLACE, {"properties": {"size": {"enum": ["s", 2]}}}], "not": {"required": ["x"]}},
    "oneOf": {"properties": {"at": {"oneOf": [PLACE, {"const": "nowhere"}]}}, "additionalProperties": False},
    "keys named as keywords": {"properties": {"type": {"type": "string"}, "$ref": {"type": "boolean"}}},
    "an optional reference to text": {"properties": {"a": {"$ref": "#/$defs/a"}}, "$defs": {"a": {"type": "string"}}},
    "an optional object inside a choice": {"properties": {"at": {"anyOf": [PLACE, {"type": "null"}]}}},
}


def assert_strict(node):
    assert not {"allOf", "oneOf", "not", "if", "default", "definitions"} & node.keys()
    assert {"type", "anyOf"} & node.keys() or list(node) == ["$ref"]
    if "object" in node.get("type", ""):
        assert (node["required"], node["additionalProperties"]) == (list(node["properties"]), False)
    inner = [*node.get("properties", {}).values(), *node.get("$defs", {}).values(), *node.get("anyOf", [])]
    for member in inner + ([node["items"]] if "items" in node else []):
        assert_strict(member)


@pytest.mark.parametrize("name", PROFILES)
def test_a_profile_becomes_a_strict_schema_whose_empty_answer_is_valid(run_one, suite, server, name):
    (suite / "rules/1-guests.yaml").unlink()
    (suite / "suite.yaml").write_text(json.dumps({"name": "Any", "profile": {"type": "object"} | PROFILES[name]}))
    run = run_one(case="2/angry")
    [request] = server.requests
    assert request.body["response_format"]["json_schema"]["strict"]
    assert_strict(request.schema)
    Draft202012Validator(request.schema).validate(turn(request))
    assert run.status == "complete", run.error
    assert '""' not in json.dumps(run.turns[0].profile)  # the agent was not made to invent a value


@pytest.mark.parametrize("member", [{"type": "object"}, {}, True, {"additionalProperties": PLACE, "type": "object"}])
def test_free_keys_are_not_closed(member):
    shape = turn_shape({"properties": {"notes": member}})
    assert shape["strict"] is False
    said = {"profile": {"notes": {"any": {"city": "A", "zip": 1}}}, "reply": "", "route": "agent", "confidence": 1}
    Draft202012Validator(shape["schema"]).validate(said)


def test_a_null_is_no_excuse_for_a_required_key(run_one, suite):
    (suite / "rules/1-guests.yaml").unlink()
    (suite / "suite.yaml").write_text(json.dumps({"name": "Any", "profile": PLACE | {"required": ["city"]}}))
    run = run_one(lambda request: turn(request, {"city": None}), case="2/angry")
    assert (run.status, "city" in run.error) == ("invalid", True)
