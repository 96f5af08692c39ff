"""Generates docs/schemas from the models. Run it as: python -m tests.suites.editor_schemas"""

import ast
import inspect
import json
from itertools import pairwise
from pathlib import Path

from pydantic.json_schema import GenerateJsonSchema

from reviewer.model.check import CALL_OPERATORS, VALUE_OPERATORS
from reviewer.model.suite import Rule, SuiteSettings

FOLDER = Path(__file__).parents[2] / "docs" / "schemas"


class _ForEditors(GenerateJsonSchema):
    def field_title_should_be_set(self, schema):
        return False

    def model_schema(self, schema):
        described = super().model_schema(schema)
        for name, text in _field_docstrings(schema["cls"]):
            described["properties"][schema["cls"].model_fields[name].alias or name]["description"] = text
        return described

    def str_schema(self, schema):
        # An editor reads `id: 7` as a number. The loader takes it as the text that was written.
        return super().str_schema(schema) if "pattern" in schema else {"type": ["string", "number", "boolean"]}

    def list_schema(self, schema):
        listing = super().list_schema(schema)
        return {"anyOf": [listing, listing["items"]]} if schema["items_schema"]["type"] == "str" else listing


def _field_docstrings(model):
    """Pydantic can read these too, but would do so each time the program starts."""
    for field, below in pairwise(ast.parse(inspect.getsource(model)).body[0].body):
        if isinstance(field, ast.AnnAssign) and isinstance(below, ast.Expr):
            yield field.target.id, inspect.cleandoc(below.value.value)


def generate():
    suite, rule = (model.model_json_schema(schema_generator=_ForEditors) for model in (SuiteSettings, Rule))
    check = rule["$defs"]["Check"]
    check["anyOf"] = [{"required": [name]} for name in CALL_OPERATORS]
    check["anyOf"] += [{"required": ["path", name]} for name in VALUE_OPERATORS]
    return {
        FOLDER / name: json.dumps({"$schema": _ForEditors.schema_dialect} | schema, indent=2) + "\n"
        for name, schema in (("suite.json", suite), ("rule.json", rule))
    }


if __name__ == "__main__":
    for path, text in generate().items():
        path.write_text(text, encoding="utf-8")
