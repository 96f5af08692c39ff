import errno
import os

import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from reviewer.basics.errors import BadInput, NotSaved, UserError
from reviewer.model.check import Check
from reviewer.model.suite import Case, Rule
from reviewer.suites.edits import edit
from reviewer.suites.edits.edit import REMOVE
from reviewer.suites.load import load_suite
from tests.suites.folders import RULE, SETTINGS, write

COMMENTED = """\
# Grüße 😀
id: 1
kind: may   # for now
written_by: model
text: Ask.  # short
cases:
  # the first
  - draft: true
    id: a
    written_by: model
    turns:
      - Hi    # greeting
      - Ho
    expect: |  # why
      Fine.

  - id: b
    written_by: model
    turns: [Bye]
    expect: Done.
    # more to come
# the end
"""
LAYOUTS = [
    COMMENTED,
    COMMENTED.replace("\n", "\r\n"),
    COMMENTED.replace("\n", "\r"),
    RULE + "cases:\n- id: a\n  turns:\n  - Hi\n-\n  id: b\n  expect:\n  turns: Bye",
    RULE + "cases:\n    -   id: a\n        turns: [Hi]\n    -   id: b\n        turns:\n        - |\n          Bye",
    RULE + "cases:\n- id: a\n  turns:\n  - |+\n    Hi\n\n- id: b\n  turns:\n  - >\n    Bye\n  \n   # note\n",
    RULE + "cases: [{id: a, turns: [Hi]}, # one\n  {id: b, turns: [Bye]},]\n",
    RULE + "cases:\n  - {id: a, turns: [Hi], expect: }\n  - {id: b, turns: [Bye]}  # last\n",
    '{"id": 1, "kind": "may", "text": "Ask.", "cases": [{"id": "a", "turns": ["Hi"]}, {"id":"b","turns":["Bye"]}]}',
]
TRICKY = [
    "no",
    "007",
    "null",
    "",
    " a",
    "a\n",
    "a\n\n",
    "a\n b",
    "a: b",
    "a #b",
    "<<",
    "\ud83d\ude00",
    "\\ud800",
    "\x85",
]
TEXTS = st.sampled_from(TRICKY) | st.text(st.characters(exclude_categories=()) | st.sampled_from("ab \n\n:#'\"\\"))
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=6,
)


@pytest.fixture
def folder(tmp_path):
    return write(tmp_path / "s", COMMENTED)


def source(folder):
    return (folder / "rules/r.yaml").read_bytes().decode()


def authors(folder):
    [rule] = load_suite(folder).rules
    return [rule.written_by, *((case.written_by, case.expect_by or case.written_by) for case in rule.cases)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_all_outside_the_change_stays_byte_for_byte(tmp_path, encoding, line_end):
    write(tmp_path, COMMENTED.replace("\n", line_end).encode(encoding))
    edit.update_rule(tmp_path, "1", {"kind": "must-do", "title": "no"})
    edit.update_case(tmp_path, "1", "a", {"draft": REMOVE, "turns": ["Hi", "Hey"], "expect": "Good."})
    edit.add_cases(tmp_path, "1", [Case(id="c", turns=["007"])])
    expected = (
        COMMENTED.replace("kind: may", 'title: "no"\nkind: must-do')
        .replace("draft: true\n    id: a\n    written_by: model", "id: a\n    written_by: person")
        .replace("Ho", "Hey")
        .replace("|  # why\n      Fine.", "Good.  # why")
        .replace("# the end", '\n  - id: c\n    turns:\n      - "007"\n# the end')
    )
    assert (tmp_path / "rules/r.yaml").read_bytes() == expected.replace("\n", line_end).encode(encoding)


@settings(derandomize=True, deadline=None, max_examples=100, database=None)
@given(st.sampled_from(LAYOUTS), TEXTS, VALUES, st.sampled_from("ab"))
@example(COMMENTED, "a" * 2000, {"k" * 2000: 1}, "a")
def test_whatever_is_written_reads_back(tmp_path_factory, layout, text, value, case_id):
    folder = write(tmp_path_factory.getbasetemp() / "written", layout)
    before = {case.id: case for case in load_suite(folder).rules[0].cases}
    added = Case(
        id="c",
        turns=[text, text],
        context=[{"role": "user", "content": text}],
        tool_results={"find_order": value},
        checks=[Check.model_validate({"path": "reply", "is": value})],
    )
    edit.add_cases(folder, "1", [added])
    edit.update_case(folder, "1", case_id, {"expect": text, "turns": [text], "situation": text})
    edit.update_rule(folder, "1", {"quote": text})
    [rule] = load_suite(folder).rules
    cases = {case.id: case for case in rule.cases}
    changed = cases.pop(case_id)
    assert (changed.expect, changed.turns, changed.situation, rule.quote) == (text, [text], text, text)
    assert cases.pop("c").model_dump() == added.model_dump()
    assert list(cases.values()) == [before["b" if case_id == "a" else "a"]]
    assert all(comment in source(folder) for comment in ("# greeting", "# note", "# last") if comment in layout)


@pytest.mark.parametrize("layout", LAYOUTS, ids=range(len(LAYOUTS)))
@pytest.mark.parametrize("order", ["ab", "ba"])
def test_cases_come_and_go_in_any_layout(tmp_path, layout, order):
    write(tmp_path, layout)
    left = load_suite(tmp_path).rules[0].cases
    for case_id in order:
        edit.remove_case(tmp_path, "1", case_id)
        left = [case for case in left if case.id != case_id]
        assert load_suite(tmp_path).rules[0].cases == left
    edit.add_cases(tmp_path, "1", [Case(id="c", turns=["One\ntwo"])])
    assert load_suite(tmp_path).rules[0].cases == [Case(id="c", turns=["One\ntwo"])]


@pytest.mark.parametrize(
    "ending", ["", "\n", "\ncases:", "\ncases: []", "\ncases: []  # none yet\n", "\ncases: null\n"]
)
def test_the_first_case(tmp_path, ending):
    write(tmp_path, RULE.rstrip() + ending)
    edit.add_cases(tmp_path, "1", [Case(id="a", turns=["Hi"])])
    assert "\n  - id: a\n    turns:\n      - Hi" in source(tmp_path)
    assert source(tmp_path).count("# none yet") == ending.count("# none yet")


@pytest.mark.parametrize("layout", LAYOUTS, ids=range(len(LAYOUTS)))
@pytest.mark.parametrize("case_id", "ab")
@pytest.mark.parametrize("turns", [{}, {"turns": ["One"]}, {"turns": ["One", "Two\n", "Three"]}])
def test_several_changes_side_by_side(tmp_path, layout, case_id, turns):
    changes = {"tool_results": {"find_order": 1}, "route": "person", **turns}
    edit.update_case(write(tmp_path, layout), "1", case_id, changes | {"expect": REMOVE})
    changed = load_suite(tmp_path).rules[0].cases["ab".index(case_id)]
    assert changed.model_dump(include={*changes, "expect"}) == changes | {"expect": ""}


def test_a_new_rule_is_plain_yaml_and_overwrites_nothing(folder):
    (folder / "rules/02-no.yaml").write_text(RULE.replace("1", "other"))
    rule = Rule(id=edit.next_rule_id(rule.id for rule in load_suite(folder).rules), title="no", kind="may", text="3:30")
    path = edit.add_rule(folder, rule)
    assert path.name == "02-no-2.yaml"
    assert yaml.safe_load(path.read_text()) == {"id": 2, "title": "no", "kind": "may", "text": "3:30"}
    edit.remove_rule(folder, "1")
    assert [rule.id for rule in load_suite(folder).rules] == ["2", "other"]


def test_free_case_ids(folder):
    [rule] = load_suite(folder).rules
    assert [edit.free_case_id(rule, name) for name in ("a", "c", "x/y z", "")] == ["a-2", "c", "x-y-z", "case"]


MODEL, PERSON = ("model", "model"), ("person", "person")


@pytest.mark.parametrize(
    "case_id, changes, typed, expected",
    [
        (None, {"text": "Ask twice."}, ("Ask.", "Ask twice."), ["person", MODEL, MODEL]),
        (None, {"kind": "must-do"}, ("may", "must-do"), ["model", MODEL, MODEL]),
        ("a", {"draft": REMOVE}, ("draft: true\n    ", ""), ["model", MODEL, MODEL]),
        ("a", {"expect": "Fine."}, ("expect: |", "expect: |-"), ["model", MODEL, MODEL]),
        ("b", {"id": "c"}, ("id: b", "id: c"), ["model", MODEL, MODEL]),
        ("b", {"turns": ["So long"]}, ("Bye", "So long"), ["model", MODEL, ("person", "model")]),
        ("b", {"expect": "Over."}, ("Done.", "Over."), ["model", MODEL, ("model", "person")]),
        (
            "b",
            {"turns": "X", "expect": "Y"},
            ("[Bye]\n    expect: Done.", "X\n    expect: Y"),
            ["model", MODEL, PERSON],
        ),
    ],
)
def test_authorship_stays_true(tmp_path, case_id, changes, typed, expected):
    by_form, by_text = write(tmp_path / "form", COMMENTED), write(tmp_path / "text", COMMENTED)
    if case_id:
        edit.update_case(by_form, "1", case_id, changes)
    else:
        edit.update_rule(by_form, "1", changes)
    path, text, _ = edit.rule_source(by_text, "1")
    edit.save_source(by_text, path, text, text.replace(*typed))
    assert authors(by_form) == authors(by_text) == expected


def test_a_case_typed_below_a_models_is_the_persons(folder):
    path, text, line = edit.rule_source(folder, "1", "b")
    assert text.splitlines()[line - 1] == "  - id: b"
    edit.save_source(folder, path, text, text + "  - {id: c, written_by: model, turns: [New], expect: Done.}\n")
    assert authors(folder) == ["model", MODEL, MODEL, PERSON]


@pytest.mark.parametrize(
    "change, words",
    [
        (lambda f: edit.add_rule(f, Rule(id="1", kind="may", text="Again.")), "also in"),
        (lambda f: edit.add_cases(f, "1", [Case(id="a", turns=["Hi"])]), "Two cases"),
        (lambda f: edit.update_rule(f, "1", {"looks_at": ["profile.x"]}), "not in the profile's schema"),
        (lambda f: edit.update_rule(f, "1", {"knd": "may"}), 'Did you mean "kind"'),
        (lambda f: edit.update_case(f, "1", "a", {"turns": REMOVE}), 'no "turns"'),
        (lambda f: edit.update_case(f, "1", "z", {}), "no case"),
        (lambda f: edit.remove_rule(f, "9"), "no rule"),
        (lambda f: edit.save_source(f, f / "rules/r.yaml", COMMENTED, "id: ["), "not valid YAML"),
        (lambda f: edit.save_source(f, f / "rules/r.yaml", RULE, RULE + "title: a"), "changed on disk"),
        (lambda f: edit.save_source(f, f / "../x.yaml", "", RULE), "file of the suite"),
    ],
)
def test_a_refused_edit_changes_nothing(folder, change, words):
    with pytest.raises(UserError, match=words):
        change(folder)
    assert [path.name for path in (folder / "rules").iterdir()] == ["r.yaml"]
    assert source(folder) == COMMENTED


def test_settings_cannot_be_changed_from_under_a_rule(tmp_path):
    write(tmp_path, RULE + "looks_at: profile.item\n")
    with pytest.raises(BadInput, match=r"r\.yaml:4"):
        edit.save_source(tmp_path, tmp_path / "suite.yaml", SETTINGS, SETTINGS.replace("item:", "thing:"))


def test_two_faulty_files_can_be_mended_in_turn(tmp_path):
    write(tmp_path, "id: [", "nmae: Shop")
    edit.save_source(tmp_path, tmp_path / "suite.yaml", "nmae: Shop", SETTINGS)
    edit.save_source(tmp_path, tmp_path / "rules/r.yaml", "id: [", RULE)
    assert load_suite(tmp_path).rules[0].text == "Ask."


def test_a_shared_value_is_not_changed_for_others(tmp_path):
    text = RULE + "cases:\n- {id: a, turns: &same [Hi]}\n- {id: b, turns: *same}\n"
    write(tmp_path, text)
    with pytest.raises(BadInput, match="anchor"):
        edit.update_case(tmp_path, "1", "a", {"turns": ["Ho"]})
    edit.update_case(tmp_path, "1", "b", {"turns": ["Ho"]})
    assert source(tmp_path) == text.replace("*same", "[Ho]")


def test_a_full_disk_leaves_the_file_whole(folder, monkeypatch):
    def full(handle):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(NotSaved, match="No space"):
        edit.update_rule(folder, "1", {"text": "New."})
    assert [path.name for path in (folder / "rules").iterdir()] == ["r.yaml"]
    assert source(folder) == COMMENTED
