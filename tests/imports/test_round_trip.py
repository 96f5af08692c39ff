import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reviewer.model.verdict import Judgement, Suggestion
from reviewer.review import marking
from reviewer.review.marking import Mark
from reviewer.workspace.workspace import Workspace
from tests.imports.samples import chat
from tests.support.suites import add_run, rewrite, write_suite

STEPS = ("run", "run", "mark", "mark", "mark", "other rule", "comment", "settle", "flag", "undo", "judge", "edit")
EDITS = (
    ("1-guests.yaml", "stays null until", "is null until"),
    ("1-guests.yaml", "The guests stay null.", "No guests."),
    ("1-guests.yaml", "I would like a table.", "A table, please."),
    ("1-guests.yaml", "id: hard", "id: tricky"),
    ("2-complaints.yaml", "id: 2", "id: 3"),
)


def act(workspace, step, pick, text):
    def one(choices):
        return pick.choice(list(choices))

    runs = [run for run in workspace.summaries.values() if not marking.why_not(workspace, run)]
    verdict = one(["kept", "broken", "unsure"])
    if step == "run" or not runs:
        for name in ("first", "second")[: one([1, 2])]:
            status = one(["complete"] * 4 + ["invalid", "failed"])
            add_run(
                workspace, one([*workspace.cases, "1/easy"]), agent=name, reply=one(["Noted.", text]), status=status
            )
    elif step in ("mark", "other rule"):
        rule, run = one(workspace.rules) if step == "other rule" else None, one(runs)
        marking.mark(workspace, [Mark(run, verdict, comment=text, rule=rule, reviewer=one(["ana", "tester"]))])
    elif step == "comment":
        marking.comment(workspace, one(runs), text, turn=1)
    elif step == "settle":
        marking.mark(workspace, [Mark(runs[0], "kept", reviewer="ana"), Mark(runs[0], "broken", reviewer="bo")])
        marking.settle(workspace, runs[0], verdict, text)
    elif step == "flag":
        marking.set_flag(workspace, one(workspace.cases), one([text, None]))
    elif step == "undo":
        marking.undo(workspace)
    elif step == "judge":
        run, said = one(runs), Suggestion(by="judge", verdict=verdict, why=text)
        about = {"wording": workspace.wording_id(run.address, run.rule), "output": run.output}
        workspace.add_judgements([Judgement(**about, judge=one("ab"), model="fake", suggestion=said)])
    else:
        name, old, new = one(EDITS)
        path = workspace.folder / "rules" / name
        rewrite(path, *((old, new) if old in path.read_text() else (new, old)))
        workspace.refresh()


@settings(derandomize=True, max_examples=25, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(STEPS), min_size=8, max_size=20), st.randoms(use_true_random=True), st.text(max_size=9))
def test_export_import_export_is_the_identity(reviewer, tmp_path_factory, steps, pick, text):
    folder = tmp_path_factory.mktemp("trip")
    workspace = Workspace(write_suite(folder / "first"))
    for step in steps:
        act(workspace, step, pick, text)
    reviewer("export", folder / "first", "--all", "-o", folder / "set.jsonl")
    reviewer("import", folder / "second", folder / "set.jsonl")
    assert reviewer("export", folder / "second", "--all").stdout_bytes == (folder / "set.jsonl").read_bytes()
    assert "Nothing was added" in reviewer("import", folder / "first", folder / "set.jsonl").stderr


@pytest.fixture
def marked(suite):
    workspace = Workspace(suite)
    marking.mark(workspace, [Mark(add_run(workspace), "kept", comment="Fine", reviewer="ana")])
    return workspace


def exported(reviewer, folder, *flags):
    return [json.loads(line) for line in reviewer("export", folder, "--all", *flags).stdout.splitlines()]


def test_a_stale_verdict_stays_stale_and_counts_again_once_the_edit_is_undone(bring, reviewer, marked):
    rewrite(marked.folder / "rules" / "1-guests.yaml", "stays null until", "is null until")
    bring(bring.lines(*exported(reviewer, marked.folder)))
    assert [(line["verdict"], line["stale"]) for line in exported(reviewer, bring.folder)] == [(None, True)]
    rewrite(next((bring.folder / "rules").iterdir()), "is null until", "stays null until")
    assert exported(reviewer, bring.folder)[0]["verdict"] == "kept"


def test_an_old_export_does_not_overrule_a_later_verdict(bring, reviewer, marked):
    old = bring.lines(*exported(reviewer, marked.folder), name="old.jsonl")
    marking.mark(marked, [Mark(*marked.summaries.values(), "broken", reviewer="ana")])
    [new] = exported(reviewer, marked.folder)
    restore = json.loads(new["restore"])
    bring(bring.lines(new | {"restore": json.dumps(restore | {"history": restore["history"][1:]})}))
    assert "Added 1 verdict." in bring(old)
    assert exported(reviewer, bring.folder)[0]["verdict"] == "broken"


def test_a_carried_verdict_comes_without_the_run_that_it_was_given_on(bring, reviewer, marked):
    add_run(marked, agent="second")
    [line] = exported(reviewer, marked.folder, "--agent", "second")
    bring(bring.lines(line))
    assert exported(reviewer, bring.folder)[0]["verdicts"] == line["verdicts"] != []


def test_a_suite_that_words_the_rule_differently_keeps_its_wording_and_says_so(bring, reviewer, marked, home):
    bring.folder = write_suite(home / "other")
    rewrite(bring.folder / "rules" / "1-guests.yaml", "stays null until", "is null until")
    assert "verdicts do not count: 1." in bring(bring.lines(*exported(reviewer, marked.folder)))
    assert exported(reviewer, bring.folder)[0]["stale"]


@pytest.mark.parametrize("name", ["prompt.txt", "../outside.md"])
def test_a_prompt_file_comes_back_inside_the_suite(bring, reviewer, marked, home, name):
    [line] = exported(reviewer, marked.folder)
    restore = json.loads(line["restore"])
    restore["suite"] |= {"instructions": "", "replies": "json", "prompt_file": name, "own_prompt": "Be brief."}
    bring(bring.lines(line | {"restore": json.dumps(restore)}))
    assert Workspace(bring.folder).suite.own_prompt == "Be brief." and not (home / "outside.md").exists()


def test_a_line_without_its_restore_column_keeps_what_it_shows(bring, reviewer, marked, home):
    [line] = exported(reviewer, marked.folder)
    del line["restore"]
    for bring.folder in (home / "made", write_suite(home / "other")):
        bring(bring.lines(line))
        [back] = exported(reviewer, bring.folder)
        assert back["verdicts"] == [line["verdicts"][0] | {"via": "import"}]
        assert all(back[key] == line[key] for key in ("run", "rule", "case", "agent", "messages", "turns", "verdict"))
        assert "Nothing was added" in bring(bring.lines(line))


def test_a_verdict_edited_in_the_file_is_not_passed_over(bring, reviewer, marked):
    [line] = exported(reviewer, marked.folder)
    assert "use `mark --from`" in bring(bring.lines(line | {"verdict": "broken"}), code=2)


def test_a_reviewers_name_in_another_letter_case_is_the_same_verdict(bring, reviewer):
    bring(bring.lines(chat(id="a")))
    reviewer("mark", bring.folder, "a", "--as", "kept", "--reviewer", "Ann")
    exported = reviewer("export", bring.folder).stdout
    for respelled in (exported.replace("Ann", "ann"), exported.replace("Ann", "ann", 1)):
        assert "Nothing was added" in bring(bring.file(respelled))
    assert "differs" in bring(bring.file(exported.replace("Ann", "Bo")), code=2)
