import csv
import io
import json

import pytest

from reviewer.exchange.exporting import FORMATS
from reviewer.model.verdict import Judgement, Suggestion
from reviewer.review.marking import set_flag
from reviewer.workspace.workspace import Workspace
from tests.export.sample import lines
from tests.general_rules.conftest import call, turn


def export(desk, *flags):
    result = desk.reviewer("export", desk.folder, *flags)
    return lines(result.stdout), result.stderr


def pairs(desk, *flags):
    return [f"{line['run']} {line['rule']['id']}" for line in export(desk, *flags)[0]]


def judge(desk, run_id, rule_id, verdict, quote=""):
    workspace = Workspace(desk.folder)
    run, said = workspace.summaries[run_id], Suggestion(by="judge", verdict=verdict, quote=quote, turn=1)
    about = {"wording": workspace.wording_id(run.address, rule_id), "output": run.output}
    workspace.add_judgements([Judgement(**about, judge="a", model="fake", suggestion=said)])


def test_a_line_for_each_rule_with_a_verdict_and_with_all_for_each_that_applies(refunds):
    refunds.mark("large", "broken", "limit")
    refunds.mark("large", "na", "polite")
    assert pairs(refunds) == ["large limit", "large polite"]
    told = "Wrote 2 rows.\nLeft out 9 rows (a row is one run under one rule):\n  9 with no verdict\n"
    assert export(refunds)[1] == told
    assert len(pairs(refunds, "--all")) == 11
    assert pairs(refunds, "--all", "--rule", "limit") == ["small limit", "large limit", "other limit"]
    assert pairs(refunds, "--all", "--verdict", "na") == ["large polite"]
    assert pairs(refunds, "--verdict", "na", "--rule", "limit") == []
    refunds.mark("chat", "kept", "limit")
    assert "chat limit" in pairs(refunds)


def test_a_line_has_its_own_rules_suggestions_with_their_place(refunds):
    judge(refunds, "large", "polite", "broken", quote="Hello.")
    general, limit, polite = (line["suggestions"] for line in export(refunds, "--all")[0] if line["run"] == "large")
    why = "refund in turn 2: arguments.amount is 500, expected at most 100"
    quote = 'refund {"order": 8, "amount": 500}'
    assert general == []
    assert limit == [{"by": "checks", "verdict": "broken", "why": why, "turn": 2, "call": 0, "quote": quote}]
    assert polite == [{"by": "judge", "verdict": "broken", "why": "", "turn": 1, "call": None, "quote": "Hello."}]
    sheet = list(csv.DictReader(io.StringIO(refunds.says("export", "--all", "--rule", "limit", "--format", "csv"))))
    assert sheet[1]["suggestions"] == f"checks: broken in turn 2 ({why})\n> {quote}"


def test_only_a_line_with_something_new_says_format_2(refunds):
    def formats():
        return [line["format"] for line in export(refunds, "--all", "--rule", "general")[0]]

    assert formats() == [1, 1, 1, 1]
    refunds.mark("small", "na", "general")
    refunds.mark("small", "kept", "general")
    judge(refunds, "other", "general", "broken", quote="Done.")
    judge(refunds, "chat", "general", "kept")
    assert formats() == [2, 1, 2, 1]
    assert {line["format"] for line in export(refunds, "--all", "--rule", "polite")[0]} == {2}


@pytest.mark.parametrize(
    ("check", "version"),
    [
        ({"called": "refund", "turn": 1}, 1),
        ({"path": "reply", "has": "Sorry"}, 1),
        ({"called": "*"}, 2),
        ({"called": ["refund"]}, 2),
        ({"called": "refund", "times": 1}, 2),
        ({"not_called": "refund"}, 2),
        ({"path": "reply", "has": "Done", "turn": "any"}, 2),
    ],
)
def test_a_case_with_a_new_kind_of_check_needs_format_2(desk, check, version):
    desk.bring(one=[turn("Refund me.", "Done.", call("refund"))])
    (file,) = (desk.folder / "rules").iterdir()
    case = {"id": "one", "turns": ["Refund me."], "checks": [check]}
    file.write_text(json.dumps({"id": "general", "kind": "must-do", "text": "Help.", "cases": [case]}))
    assert export(desk, "--all")[0][0]["format"] == version
    assert ("metadata.checks" in export(desk, "--all", "--format", "inspect")[1]) == (version == 2)


@pytest.mark.parametrize("name", ["inspect", "promptfoo"])
def test_evaluations_leave_out_na_and_say_that_checks_are_not_run(refunds, name):
    refunds.mark("large", "broken", "limit")
    refunds.mark("large", "na", "polite")
    (row,), told = export(refunds, "--format", name)
    assert json.loads(row["metadata"]["checks"]) == {
        "when": [{"called": "refund"}],
        "rule": [{"each_call": "refund", "path": "arguments.amount", "lte": 100}],
        "case": [],
    }
    assert json.loads(row["metadata"]["suggestions"])[0]["turn"] == 2
    assert "  1 where the rule does not apply\n" in told and told.endswith("by the rule's words alone: 1.\n")


@pytest.mark.parametrize("flags", [(), ("--all",)])
def test_a_run_kept_under_many_rules_is_one_example(refunds, flags):
    for rule in ("general", "limit", "polite"):
        refunds.mark("small", "kept", rule)
    refunds.mark("chat", "na", "polite")
    for name in ("sft", "kto"):
        told = "Wrote 1 row.\nLeft out 3 runs:\n  2 with no verdict\n  1 where the rule does not apply\n"
        assert export(refunds, "--format", name, *flags)[1] == told


@pytest.mark.parametrize(
    ("verdicts", "reason"),
    [
        (["broken"], "broken or disputed under another rule"),
        (["broken", "na"], "broken or disputed under another rule"),
        (["unsure"], "unsure under another rule"),
        ([], "not yet looked at under another rule"),
    ],
)
def test_a_kept_run_is_no_good_example_while_another_rule_says_otherwise(refunds, verdicts, reason):
    refunds.mark("small", "kept", "limit")
    for verdict in verdicts:
        refunds.mark("small", verdict, "polite", "--reviewer", verdict)
    rows, told = export(refunds, "--format", "sft")
    assert rows == [] and f"  1 kept, but {reason}" in told
    assert True not in [row["label"] for row in export(refunds, "--format", "kto")[0]]
    assert len(export(refunds, "--format", "sft", "--rule", "limit")[0]) == (0 if verdicts else 1)


def test_machines_hold_a_kept_run_back_or_let_it_through_with_a_note(refunds):
    refunds.mark("small", "kept", "polite")
    refunds.mark("large", "kept", "polite")
    (row,), told = export(refunds, "--format", "sft", "--rule", "polite")
    assert row["messages"][0]["content"] == "Refund order 7."
    assert "  1 kept, but in doubt under another rule" in told and told.endswith("no machine found fault: 1.\n")
    refunds.mark("large", "na", "limit")
    judge(refunds, "small", "limit", "broken")
    (row,), _ = export(refunds, "--format", "sft")
    assert row["messages"][0]["content"] == "Hello."


def test_a_broken_run_gives_the_turn_at_fault_under_each_rule_once(refunds):
    def bad_answers():
        return [row["completion"][-1]["content"] for row in export(refunds, "--format", "kto")[0] if not row["label"]]

    refunds.mark("large", "broken", "limit")
    refunds.mark("large", "broken", "general", "--turn", "2")
    assert bad_answers() == ["Done."]
    refunds.mark("large", "broken", "polite", "--turn", "1")
    assert bad_answers() == ["Hello.", "Done."]


def test_a_pair_needs_a_run_that_keeps_every_rule(refunds):
    rows = [
        {"id": name, "case": "same", "messages": turn("Refund me.", "Done.", call("refund", amount=amount))}
        for name, amount in (("fair", 5), ("lavish", 900))
    ]
    (refunds.folder.parent / "more.jsonl").write_text("\n".join(map(json.dumps, rows)))
    refunds.says("import", "more.jsonl")
    for run, rule in (("fair", "limit"), ("fair", "polite"), ("lavish", "polite")):
        refunds.mark(run, "kept", rule)
    refunds.mark("lavish", "broken", "limit")
    (pair,), _ = export(refunds, "--format", "dpo")
    amounts = [pair[side][0]["tool_calls"][0]["function"]["arguments"]["amount"] for side in ("chosen", "rejected")]
    assert amounts == [5, 900]


def test_a_wrong_test_is_still_a_conversation_to_general_rules(refunds):
    refunds.mark("large", "broken", "limit")
    workspace = Workspace(refunds.folder)
    set_flag(workspace, workspace.summaries["large"].address, "Unfair.")
    assert [row["label"] for row in export(refunds, "--format", "kto")[0]] == [False]


@pytest.mark.parametrize("name", [name for name in FORMATS if FORMATS[name].rows])
def test_a_run_is_read_once_for_all_its_rules(refunds, monkeypatch, name):
    for rule in ("general", "limit", "polite"):
        refunds.mark("small", "kept", rule)
    read, load = [], Workspace.run
    monkeypatch.setattr(Workspace, "run", lambda workspace, run_id: read.append(run_id) or load(workspace, run_id))
    refunds.says("export", "--all", "--format", name)
    passes = 2 if FORMATS[name].merges_rules else 1  # training formats first look for answers judged both ways
    assert (read.count("small"), read.count("large")) == (passes, 1)


# Back in


def test_an_export_brings_back_rules_verdicts_and_tallies(refunds, home):
    refunds.rule("never", when=[{"called": "refund", "with": {"order": 0}}], checks=[{"not_called": "find_order"}])
    refunds.mark("large", "broken", "limit")
    refunds.mark("chat", "kept", "limit")
    refunds.mark("small", "na", "polite")
    judge(refunds, "other", "polite", "broken", quote="Done.")
    refunds.says("export", "--all", "-o", "set.jsonl")
    refunds.reviewer("import", "copy", "set.jsonl")
    assert Workspace(home / "copy").rules == Workspace(refunds.folder).rules
    assert refunds.reviewer("export", "copy", "--all").stdout_bytes == (home / "set.jsonl").read_bytes()
    for by in ("people", "checks", "judge"):
        said = [refunds.reviewer("status", folder, "--json", "--by", by).stdout for folder in ("copy", "desk")]
        copied, first = ([rule["tally"] for rule in json.loads(each)["rules"]] for each in said)
        assert copied == first
    refunds.rule("limit")
    assert "differ from the file's, in: limit." in refunds.reviewer("import", "desk", "set.jsonl").stderr


def test_lines_without_restore_keep_the_verdicts_under_each_rule(refunds, home):
    for rule in ("general", "limit", "polite"):
        refunds.mark("large", "na" if rule == "general" else "broken", rule)
    bare = [{key: line[key] for key in line if key != "restore"} for line in export(refunds)[0]]
    (home / "bare.jsonl").write_text("\n".join(map(json.dumps, bare)))
    refunds.reviewer("import", "copy", "bare.jsonl")
    assert "Nothing was added" in refunds.reviewer("import", "copy", "bare.jsonl").stderr
    back = lines(refunds.reviewer("export", "copy").stdout)
    verdicts = {line["rule"]["id"]: line["verdict"] for line in back}
    assert verdicts == {"general": "na", "limit": "broken", "polite": "broken"}


def test_an_import_under_a_general_rule_says_what_applies_and_loses_no_run(desk, home):
    desk.folder.joinpath("rules").mkdir(parents=True)
    (desk.folder / "suite.yaml").write_text("name: Desk\nreplies: text\n")
    desk.rule("limit", when=[{"called": "refund"}], checks=[{"each_call": "refund", "path": "result.paid", "lte": 9}])
    talks = {"large": turn("Refund.", "Done.", call("refund", {"paid": 50})), "chat": turn("Open?", "Yes.")}
    (home / "log.jsonl").write_text("\n".join(json.dumps({"id": key, "messages": talks[key]}) for key in talks))
    told = desk.reviewer("import", "desk", "log.jsonl", "--rule", "limit").stderr
    assert "\n  limit: applies to 1 run, and its checks fail in 1\nNext: `reviewer " in told
    assert desk.tally("limit", "--by", "checks") == (2, 1, 0, 1, 0)
    assert pairs(desk, "--all") == ["large limit", "chat limit"]
    assert pairs(desk, "--all", "--rule", "limit") == ["large limit"]
    assert "  1 where the rule does not apply" in export(desk, "--all", "--format", "inspect")[1]
