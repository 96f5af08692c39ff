import json
import re

import pytest
import yaml
from jsonschema import Draft202012Validator

from tests.suites.editor_schemas import FOLDER, generate

ROOT = FOLDER.parents[1]


def validator(name):
    return Draft202012Validator(json.loads((FOLDER / name).read_text()))


def test_the_shipped_schemas_match_the_models():
    for path, text in generate().items():
        assert path.read_text() == text, "Regenerate with: python -m tests.suites.editor_schemas"


@pytest.mark.parametrize("name, pattern", [("suite.json", "suite.yaml"), ("rule.json", "rules/*.yaml")])
def test_the_shipped_suites_are_valid(name, pattern):
    paths = [*ROOT.glob(f"cases/*/{pattern}"), *ROOT.glob(f"reviewer/suites/starter/{pattern}")]
    assert len(paths) > 1
    for path in paths:
        validator(name).validate(yaml.safe_load(path.read_bytes()))


@pytest.mark.parametrize("change", [{"kind": "must"}, {"txet": "a"}, {"cases": [{"id": 1, "checks": [{"path": "a"}]}]}])
def test_an_editor_would_flag_a_mistake(change):
    rule = {"id": 7, "kind": "may", "text": "Ask."}
    assert validator("rule.json").is_valid(rule)
    assert not validator("rule.json").is_valid(rule | change)


def test_every_check_in_the_manual_is_valid():
    written = re.findall(r"^\| `(\{.*?\})`", (ROOT / "docs/suites.md").read_text(), re.MULTILINE)
    checks = [yaml.safe_load(check) for check in written]
    assert len(checks) > 10
    validator("rule.json").validate({"id": 7, "kind": "may", "text": "Ask.", "checks": checks})
