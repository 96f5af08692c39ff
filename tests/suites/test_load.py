import subprocess
import sys

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewer.basics.errors import BadInput
from reviewer.suites.load import fingerprint, load_suite
from reviewer.suites.parsing import yaml_tree
from tests.suites.folders import RULE, SETTINGS, case, write

NESTED = """\
name: Shop
profile:
  type: object
  properties:
    owner: {anyOf: [{$ref: "#/$defs/person"}, {type: null}]}
    stock: {type: object, additionalProperties: {type: object, properties: {left: {type: integer}}}}
    notes: {type: object}
    pair: {type: array, prefixItems: [{$ref: "#/$defs/person"}], items: false}
    code: {type: [string, null], pattern: '^[A-Z]+(-[0-9]+)*$'}
  $defs:
    person:
      type: object
      properties: {name: {type: string}, staff: {type: array, items: {$ref: "#/$defs/person"}}}
"""


def first_case(folder, lines):
    return load_suite(write(folder, case(lines))).rules[0].cases[0]


@pytest.mark.parametrize("word", ["no", "on", "3:30", "007", "2026-01-02", "1.10", "true", "7", "null", "~", "0x1F"])
def test_text_stays_text(tmp_path, word):
    loaded = first_case(tmp_path, f"expect: {word}")
    assert loaded.expect == word


def test_only_json_spellings_are_typed(tmp_path):
    written = "[null, true, 7, -1.5, 1e3, '7', !!str 7, no, True, 007, 1_000, 3:30, .inf, 1e999]"
    value = first_case(tmp_path, f"checks: [{{path: reply, is: {written}}}]").checks[0].is_
    assert repr(value) == repr(
        [None, True, 7, -1.5, 1000.0, "7", "7", "no", "True", "007", "1_000", "3:30", ".inf", "1e999"]
    )


def test_words_and_messages_keep_their_digits(tmp_path):
    loaded = first_case(tmp_path, "checks: [{path: reply, has: [3.10, 4]}]\ncontext: [{role: user, content: 42}]")
    assert loaded.checks[0].has == ["3.10", 4]
    assert loaded.context == [{"role": "user", "content": "42"}]


def test_an_emoji_as_json_spells_it(tmp_path):
    loaded = first_case(tmp_path, r'expect: "\ud83d\ude00 \\ud83d"' + "\n" + r"situation: \ud83d")
    assert (loaded.expect, loaded.situation) == ("😀 \\ud83d", "\\ud83d")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: f"---\n{text}---\n",
        lambda text: (
            text.replace("kind: may", "Kind: MAY").replace("type: object", "type: Object").replace("[Hi]", "Hi")
        ),
    ],
)
def test_files_as_people_save_them(tmp_path, save):
    rule = case("expect: |\n  Grüße 😀\n  again")
    assert load_suite(write(tmp_path / "a", save(rule), save(SETTINGS))) == load_suite(write(tmp_path / "b", rule))


def test_without_libyaml(tmp_path, monkeypatch):
    rule = case("expect: 007\nchecks: [{path: profile.item, is: null}]")
    expected = load_suite(write(tmp_path / "a", rule))
    monkeypatch.setattr(yaml_tree, "_Parser", yaml.BaseLoader)
    assert load_suite(write(tmp_path / "b", rule)) == expected


def test_anchors_and_merges(tmp_path):
    rule = RULE + "cases:\n  - &first {id: a, turns: [Hi], route: person}\n  - {<<: *first, id: b}\n"
    second = load_suite(write(tmp_path, rule)).rules[0].cases[1]
    assert (second.id, second.turns, second.route) == ("b", ["Hi"], "person")


def test_rules_are_ordered_by_id_wherever_they_are(tmp_path):
    write(tmp_path)
    (tmp_path / "rules/more").mkdir()
    (tmp_path / "rules/._r.yaml").write_bytes(b"\0\5")
    for name, rule_id in [("a.yaml", "tone"), ("b.yml", "10"), ("more/c.YAML", "2"), ("d.yaml", "Pay")]:
        (tmp_path / "rules" / name).write_text(RULE.replace("1", rule_id))
    assert [rule.id for rule in load_suite(tmp_path).rules] == ["1", "2", "10", "Pay", "tone"]


@pytest.mark.parametrize(
    "path, valid",
    [
        ("owner.staff[0].staff.1.name", True),
        ("stock.pens.left", True),
        ("notes.any.thing", True),
        ("pair.0.name", True),
        ("owner.age", False),
        ("owner.staff.name", False),
        ("stock.pens.sold", False),
        ("pair.1", False),
        ("code.0", False),
        ("notes.", False),
    ],
)
def test_paths_follow_the_schema(reviewer, tmp_path, path, valid):
    folder = write(tmp_path / "s", case(f"checks: [{{path: 'profile.{path}', is: 1}}]"), NESTED)
    assert ("not in the profile's schema" in reviewer("check", folder, code=0 if valid else 2).stderr) != valid


def test_a_bare_null_type_works(tmp_path):
    assert load_suite(write(tmp_path, settings=NESTED)).profile["properties"]["code"]["type"] == ["string", "null"]


def test_the_fingerprint_sees_each_kind_of_change(tmp_path):
    prompt = tmp_path / "prompt.md"
    write(tmp_path, settings="name: Shop\nprompt_file: prompt.md\n")
    seen = [fingerprint(tmp_path)]
    for change in (
        lambda: prompt.write_bytes(b"One\r\ntwo"),
        lambda: (tmp_path / "rules/r.yaml").write_text(RULE + "title: New\n"),
        lambda: (tmp_path / "rules/r.yaml").rename(tmp_path / "rules/s.yml"),
    ):
        change()
        assert fingerprint(tmp_path) not in seen
        seen.append(fingerprint(tmp_path))
    (tmp_path / "notes.txt").write_text("Not part of it.")
    assert fingerprint(tmp_path) == seen[-1]
    assert load_suite(tmp_path).own_prompt == "One\ntwo"


def test_a_plain_suite_loads_without_heavy_libraries(tmp_path):
    code = (
        "import sys, pathlib; from reviewer.suites.load import load_suite; load_suite(pathlib.Path(sys.argv[1]));"
        "print({'jsonschema', 'regex', 'platformdirs'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, write(tmp_path)], text=True) == "set()\n"


BUSY_RULE = case(
    "threshold: 4 of 5\ntool_results: {find_order: {a: 1}}\n"
    "context: [{role: assistant, content: a, tool_calls: [{id: c, function: {name: n, arguments: b}}]}]\n"
    "checks: [{path: profile.owner.staff.0, has: [a], turn: 1}, {called: find_order}, {path: reply, matches: a+}]"
)
PIECES = st.sampled_from(
    [
        *"[]{},:-?#&*!|>'\"\\\n\t\0%@²",
        *("", "[]", "{}", "[[a]]", "{a: {}}", "null", "true", "-1", "1e999", "9" * 5000, "&a", "*a", "<<", '"\\ud800"'),
        *("type", "$ref", "$schema", "items", "anyOf", "properties", "patternProperties", "format", "prompt_file"),
    ]
)


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.booleans(), st.lists(st.tuples(st.integers(0, 400), PIECES), min_size=1, max_size=3))
def test_any_text_loads_or_is_refused_by_line(tmp_path_factory, in_rule, swaps):
    texts = [NESTED + "tools: [{name: find_order}]\n", BUSY_RULE]
    tokens = [token for token in yaml.scan(texts[in_rule]) if isinstance(token, yaml.ScalarToken)]
    for place, piece in sorted({place % len(tokens): piece for place, piece in swaps}.items(), reverse=True):
        start, end = tokens[place].start_mark.index, tokens[place].end_mark.index
        texts[in_rule] = texts[in_rule][:start] + piece + texts[in_rule][end:]
    try:
        suite = load_suite(write(tmp_path_factory.getbasetemp() / "fuzzed", texts[1], texts[0]))
    except BadInput as error:
        assert error.problems and all(problem.line for problem in error.problems)
    else:
        assert len(suite.rules) == 1
