"""Making suites, and finding them."""

import pytest

from reviewer.basics.errors import BadInput
from reviewer.model.suite import SuiteSettings, Tool
from reviewer.suites import create
from reviewer.suites.load import load_suite
from reviewer.suites.locate import find_suites
from tests.suites.folders import RULE, write


def test_the_starter_is_valid_and_marked_as_a_models(reviewer, home):
    assert "reviewer check 'my suite'" in reviewer("init", "my suite").stderr
    assert reviewer("check", "my suite").stdout == "Table bookings: 2 rules, 3 cases, 3 checks. No mistakes.\n"
    rules = load_suite(home / "my suite").rules
    assert {part.written_by for rule in rules for part in (rule, *rule.cases)} == {"model"}


def test_init_in_a_folder_with_other_files(reviewer, home):
    (home / "notes.txt").write_text("Mine.")
    reviewer("init", ".", "--example")
    assert "44 rules, 132 cases" in reviewer("check").stdout
    assert {path.name for path in home.iterdir()} - {"recorded", ".cache"} == {
        "notes.txt",
        "suite.yaml",
        "prompt.md",
        "rules",
    }


@pytest.mark.parametrize("name", ["s", "s/suite.yaml", "s/suite.yml", "s/rules/mine.yaml"])
def test_init_overwrites_nothing(reviewer, home, name):
    (home / name).parent.mkdir(parents=True, exist_ok=True)
    (home / name).write_text("Mine.")
    reviewer("init", "s", code=2)
    assert [path.read_text() for path in home.rglob("*") if path.is_file()] == ["Mine."]


def test_a_copy_brings_recordings_and_no_verdicts(reviewer, home, tmp_path, monkeypatch):
    example = write(tmp_path / "package/examples/hiring")
    for name in ("recorded/a.jsonl", "review/verdicts/a.json"):
        (example / name).parent.mkdir(parents=True)
        (example / name).write_text("")
    monkeypatch.setattr(create, "_HERE", tmp_path / "package")
    reviewer("init", "s", "--example")
    assert {path.name for path in (home / "s").rglob("*.*")} == {"suite.yaml", "r.yaml", "a.jsonl"}


def test_a_created_suite_reads_back(tmp_path):
    profile = {"type": "object", "properties": {"no": {"type": ["string", "null"], "default": None}}}
    settings = SuiteSettings(name="007", instructions="One\ntwo\n", profile=profile, tools=[Tool(name="a", result=[1])])
    create.create_suite(tmp_path / "a/b", settings)
    assert load_suite(tmp_path / "a/b").model_dump() == settings.model_dump() | {"rules": [], "own_prompt": None}
    with pytest.raises(BadInput, match="no tool"):
        create.create_suite(tmp_path / "c", SuiteSettings(name="c", handover_tool="gone"))
    assert not (tmp_path / "c").exists()


def test_the_order_of_the_search(home):
    working_copy, library = find_suites(None)
    assert working_copy.is_relative_to(home)
    (working_copy / "suite.yaml").write_text("name: Mine now")
    assert find_suites(None) == [working_copy, library]
    assert (working_copy / "suite.yaml").read_text() == "name: Mine now"
    under_cases = [write(home / "cases/a"), write(home / "cases/b")]
    assert find_suites(None) == under_cases
    write(home)
    assert find_suites(None) == [home]


@pytest.mark.parametrize(
    "given, hint",
    [
        ("cases/shop/suite.yaml", "folder: cases/shop"),
        ("cases/shop/rules", "folder: cases/shop"),
        ("cases", "Did you mean cases/shop?"),
        (".", "Did you mean cases/shop?"),
        ("shop", "Did you mean cases/shop?"),
        ("far/away", "reviewer init far/away"),
    ],
)
def test_a_near_miss_gets_a_hint(reviewer, home, given, hint):
    write(home / "cases/shop")
    assert hint in reviewer("check", given, code=2).stderr


def test_check_counts_drafts_and_names_a_damaged_file(reviewer, home):
    damaged = write(home / "s", RULE + "draft: true\n") / "review/verdicts/torn.json"
    damaged.parent.mkdir(parents=True)
    damaged.write_text('{"verd')
    result = reviewer("check", "s")
    assert "torn.json" in result.stderr
    assert "Warning: 1 stored file could not be read" in result.stdout
    assert "0 rules, 0 cases, 0 checks, 1 draft. It opens, with 1 warning." in result.stdout
    assert damaged.read_text() == '{"verd'
