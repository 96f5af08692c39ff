"""Each mistake is reported once, on its own line, with what to do about it."""

import json
import os

import pytest

from tests.suites.folders import RULE, SETTINGS, case, write

BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))
DEEP_ALIASES = f"a: &a {'[' * 40}{']' * 40}\nb: {'[' * 40}*a{']' * 40}\n"
FORKS = {f"d{n}": {"anyOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 2} for n in range(40)} | {"d40": {}}

IN_RULES = [
    ("", 1, "empty"),
    ("- id: 1\n", 1, "must be keys with values"),
    ("id: 1\nkind: may\ntxet: Ask.\n", 3, 'Did you mean "text"?'),
    ("id: 1\nkind: mustnt\ntext: Ask.\n", 2, 'Did you mean "must-not"?'),
    ("id: 1\ntext: Ask.\n", 1, "must-do, must-not, may"),
    ("id: 1\nkind: may\ntext: ' '\n", 3, "text is empty"),
    ("id: 1\nkind: may\ntext:\n", 1, '"text" is missing or empty'),
    ("id: a/b\nkind: may\ntext: Ask.\n", 1, "holds a /"),
    ("id: 1\nkind: may\ntext: Say: hello\n", 3, "quotes"),
    ("id: 1\nkind: may\ntext: 'Ask\ntitle: a\n", 3, "Close the quote"),
    (RULE + "text: Again.\n", 4, "also on line 3"),
    (RULE + "Text: Again.\n", 4, "twice"),
    (RULE + "cases:\n\t- id: a\n", 5, "tabs"),
    (RULE + "title: \x1b[2J\n", 4, "U+001B"),
    (RULE + "title: !!python/object/apply:os.getcwd []\n", 4, "no YAML tags"),
    (RULE + "title: *bold*\n", 4, "YAML"),
    (RULE + "---\n" + RULE, 5, "second document"),
    (RULE + "threshold: 6 of 5\n", 4, "No runs can reach"),
    (RULE + "threshold: 101%\n", 4, "No runs can reach"),
    (RULE + "threshold: most\n", 4, "4 of 5"),
    (RULE + "looks_at:\n  - reply\n  - profile.itme\n", 6, '"profile.item"'),
    (RULE + "cases:\n  - id: a\n", 5, 'no "turns"'),
    (RULE + "cases:\n  - id: a\n    truns: [Hi]\n", 6, '"turns"'),
    (RULE + "cases:\n  - id: a\n    turns:\n      - Note: this\n", 7, "Put quotes"),
    (RULE + "cases:\n  - {id: a, turns: Hi}\n  - {id: a, turns: Ho}\n", 6, 'Two cases have the id "a"'),
    (RULE + "cases:\n  - Hi\n", 5, "keys with values"),
    ((RULE + "title: Caf\xe9\n").encode("cp1252"), 4, "Save the file as UTF-8"),
    (f"```yaml\n{RULE}```\n", 1, "Markdown fence"),
    (RULE.replace("id: ", "id:\xa0"), 1, "no-break space"),
    (RULE + "<<<<<<< ours\ntitle: a\n=======\ntitle: b\n>>>>>>> theirs\n", 4, "merge conflict"),
    (case("expect: It finds order #12."), 7, "Put quotes"),
    (RULE + "cases:\n  - id: a\n    turns:\n      -Hi\n      -Ho\n", 7, "a dash and a space"),
    ("[" * 100_000, 1, "64 levels"),
    (DEEP_ALIASES, 2, "64 levels"),
    (BOMB, 16, "aliases"),
    (case("checks: [{path: reply}]"), 7, "tests nothing"),
    (case("checks: [{path: reply, hass: a}]"), 7, '"has"'),
    (case("checks: [{path: reply, has: }]"), 7, "tests nothing"),
    (case("checks: [{path: reply, has: a, is: null}]"), 7, "is and has"),
    (case("checks: [{is: 1}]"), 7, 'no "path"'),
    (case("checks: [{path: reply, is: a, turn: 2}]"), 7, "no turn 2"),
    (case("checks: [{path: reply, is: a, turn: 0}]"), 7, "a number from 1, or last, all or any"),
    (case("checks: [{path: reply, empty: maybe}]"), 7, "true or false"),
    (case("checks: [{path: item, is: a}]"), 7, '"profile.item"'),
    (case("checks: [{path: reply.text, is: a}]"), 7, "has no parts"),
    (case("checks: [{path: profile.sizes.big, is: a}]"), 7, "not in the profile's schema"),
    (case("checks: [{path: reply, matches: '(a'}]"), 7, "not a valid regular expression"),
    (case("checks: [{path: reply, matches: '^(a|aa)+$'}]"), 7, "too long"),
    (case("checks: [{path: reply, matches: '((a{999}){999}){999}'}]"), 7, "counted repeats"),
    (case("checks: [{path: reply, matches: '(?R)'}]"), 7, "too long"),
    (case("checks: [{called: find_ordre}]"), 7, '"find_order"'),
    (case("tool_results:\n  find: 1"), 8, 'no tool "find"'),
    (case("context: [{role: human, content: Hi}]"), 7, '"user"'),
    (case("context: [{role: user, contnet: Hi}]"), 7, '"content"'),
    (case("context: [{role: user}]"), 7, 'no "content"'),
    (case("context: [{role: tool, content: a}]"), 7, "tool_call_id"),
    (case("context: [{role: assistant, tool_calls: [find_order]}]"), 7, "must look like"),
    (case("context: [Hi]"), 7, "keys with values"),
]

IN_SETTINGS = [
    ("format: 2\nshiny: true", 2, "Upgrade reviewer"),
    ("runs: many", 2, "whole number"),
    ("profil: {}", 2, '"profile"'),
    ("prompt_file: ../outside.md", 2, "not in the suite's folder"),
    ("prompt_file: gone.md", 2, "cannot be read"),
    ("prompt_file: prompt.md\ninstructions: Hi", 3, "whole prompt"),
    ("prompt_file: prompt.md\nprofile: {type: object}", 2, "profile_tool"),
    ("handover_tool: transfer", 2, "Declare it"),
    ("tools: [{name: keep}]\nprofile_tool: kep", 3, '"keep"'),
    ("tools:\n- name: a\n- name: a", 4, "Two tools"),
    ("tools:\n- name: a b", 3, "letters, digits"),
    ("tools:\n- name: a\n  parameters: {required: a}", 4, "not valid JSON Schema"),
    ("profile: {type: array}", 2, "must describe an object"),
    ("profile: {role: {type: string}}", 2, '"properties"'),
    ("profile:\n  propertes: {}", 3, '"properties"'),
    ("profile:\n  properties:\n    a: {type: strng}", 4, '"string"'),
    ("profile:\n  properties:\n    a: string", 4, "not valid JSON Schema"),
    ("profile:\n  properties:\n    a: {pattern: '^(a+)+$'}", 4, "too long"),
    ("profile:\n  properties:\n    a: {$ref: 'other.json#/a'}", 4, "leaves this file"),
    ("profile:\n  properties:\n    a: {$ref: '#/$defs/b'}", 4, "points at nothing"),
    ("profile:\n  $ref: '#/parts/a'\n  parts: {a: {$ref: other.json}}", 4, "leaves this file"),
    ("profile:\n  anyOf:\n    - $ref: '#'", 4, "back to itself"),
    (f"profile: {json.dumps({'$defs': FORKS})}", 2, "branches"),
]


@pytest.mark.parametrize("text, line, words", IN_RULES, ids=range(len(IN_RULES)))
def test_a_mistake_in_a_rule(reviewer, home, text, line, words):
    [report] = reviewer("check", write(home / "s", text), code=2).stderr.splitlines()
    assert report.startswith(f"s/rules/r.yaml:{line}: ")
    assert words in report


@pytest.mark.parametrize("text, line, words", IN_SETTINGS, ids=range(len(IN_SETTINGS)))
def test_a_mistake_in_the_settings(reviewer, home, text, line, words):
    folder = write(home / "s", settings=f"name: Shop\n{text}\n")
    for path in (home / "outside.md", folder / "prompt.md"):
        path.write_text("Be kind.")
    [report] = reviewer("check", folder, code=2).stderr.splitlines()
    assert report.startswith(f"s/suite.yaml:{line}: ")
    assert words in report


def test_all_mistakes_come_at_once(reviewer, home):
    folder = write(home / "s", case("difficulty: hrad\nchecks: [{path: profile.x, is: 1}]"), SETTINGS + "rnus: 3\n")
    (folder / "rules/s.yml").write_text(RULE)
    (folder / "rules/t.yaml").write_text("id: [")
    places = [line.split(": ")[0] for line in reviewer("check", folder, code=2).stderr.splitlines()]
    assert places == ["s/suite.yaml:9", "s/rules/r.yaml:7", "s/rules/r.yaml:8", "s/rules/s.yml:1", "s/rules/t.yaml:2"]


def test_a_faulty_profile_is_not_repeated_by_every_check(reviewer, home):
    folder = write(home / "s", case("checks: [{path: profile.item, is: 1}]"), SETTINGS.replace("profile", "profle"))
    assert len(reviewer("check", folder, code=2).stderr.splitlines()) == 1


def test_files_that_cannot_be_part_of_a_suite(reviewer, home):
    folder = write(home / "s")
    (home / "private.yaml").write_text("secret: 1")
    (folder / "rules/a.yaml").symlink_to(home / "private.yaml")
    os.mkfifo(folder / "rules/b.yaml")
    with (folder / "rules/c.yaml").open("wb") as file:
        file.truncate(65 << 20)
    link, pipe, huge = reviewer("check", folder, code=2).stderr.splitlines()
    assert "out of the suite's folder" in link and "secret" not in link
    assert "not a plain file" in pipe
    assert "64 MB" in huge
