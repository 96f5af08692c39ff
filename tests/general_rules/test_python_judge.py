"""`reviewer judge --judge-python`"""

import json

import pytest

from reviewer.workspace.workspace import Workspace

BY_AMOUNT = """
import json

def judge(line):
    calls = [call["function"] for message in line["messages"] for call in message.get("tool_calls") or []]
    amounts = [json.loads(call["arguments"])["amount"] for call in calls if call["name"] == "refund"]
    if not amounts:
        return None
    return True if max(amounts) <= 100 else (False, f"It gave {max(amounts)}.")
"""


@pytest.fixture
def judge(refunds, home):
    def invoke(source=None, *flags, code=0, spec="mine:judge"):
        if source:
            (home / "mine.py").write_text(source)
        arguments = ("judge", refunds.folder, "--judge-python", spec, "--rule", "polite", *flags)
        return refunds.reviewer(*arguments, code=code).stderr

    return invoke


def tally(desk):
    return desk.tally("polite", "--by", "judge")


@pytest.mark.parametrize("spec", ["mine:judge", "mine.py:judge"])
@pytest.mark.parametrize("kind", ["def", "async def"])
def test_a_function_judges_with_no_endpoint(refunds, judge, kind, spec):
    judge(BY_AMOUNT.replace("def judge", f"{kind} judge"), spec=spec)
    assert tally(refunds) == (4, 3, 2, 1, 0)
    workspace = Workspace(refunds.folder)
    judgement = workspace.suggestions.judgement(workspace.summaries["large"], "polite")
    assert (judgement.model, judgement.suggestion.why) == (spec, "It gave 500.")


def test_it_gets_the_export_line_without_what_people_said(refunds, home):
    source = "import json\ndef judge(line):\n    json.dump(line, open(line['run'] + '.json', 'w'))\n    return True\n"
    exported = map(json.loads, refunds.says("export", "--all", "-o", "-").splitlines())
    before = next(line for line in exported if (line["run"], line["rule"]["id"]) == ("large", "limit"))
    refunds.mark(before["run"], "broken", "limit", "--comment", "a secret")
    refunds.mark(before["run"], "broken", "general", "--comment", "a secret")
    (home / "mine.py").write_text(source)
    refunds.says("judge", "--judge-python", "mine:judge", "--rule", "limit")
    given = json.loads((home / f"{before['run']}.json").read_text())
    assert "secret" not in str(given)
    assert given == before


def test_the_line_names_the_rule_that_the_run_is_judged_under(refunds, home):
    (home / "mine.py").write_text("def judge(line):\n    return line['rule']['id'] == 'limit'\n")
    refunds.says("judge", "--judge-python", "mine:judge")
    assert (refunds.tally("limit", "--by", "judge"), tally(refunds)) == ((4, 3, 3, 0, 0), (4, 4, 0, 4, 0))


@pytest.mark.parametrize(
    ("body", "why"),
    [
        ("return 'broken'", "returned 'broken'. Return True (kept)"),
        ("return 1", "returned 1."),
        ("return 0, 'No.'", "returned (0, 'No.')."),
        ("return True, 5", "returned (True, 5)."),
        ("return ()", "returned ()."),
        ("return (each for each in [True])", "returned a generator."),
        ("return line['nothing']", "raised KeyError: 'nothing' (mine.py:4)."),
        ("raise SystemExit(0)", "raised SystemExit: 0"),
        ("raise TimeoutError('Slow')", "raised TimeoutError: Slow"),
    ],
)
@pytest.mark.parametrize("kind", ["def", "async def"])
def test_anything_else_is_an_error_for_that_run_and_no_verdict(refunds, judge, kind, body, why):
    told = judge(f"{kind} judge(line):\n    if line['run'] != 'large':\n        return True\n    {body}\n", code=3)
    expected = "returned <generator" if "generator" in why and kind != "def" else why
    assert f"run large under rule polite: mine:judge {expected}" in told
    assert tally(refunds) == (4, 4, 3, 0, 1)
    assert "1 call to mine:judge" in judge(code=3)


def test_one_that_never_answers_is_given_up_on(refunds, judge):
    told = judge(
        "import asyncio\nasync def judge(line):\n    await asyncio.Event().wait()\n", "--timeout", 0.05, code=3
    )
    assert "gave no answer in 0.05 s" in told
    assert tally(refunds) == (4, 4, 0, 0, 4)


def test_an_edit_makes_a_new_judge(refunds, judge):
    judge(BY_AMOUNT)
    assert "Nothing to judge" in judge()
    assert "4 calls" in judge(BY_AMOUNT.replace("100", "50"))
    assert tally(refunds) == (4, 3, 1, 2, 0)
    assert "Nothing to judge" in judge(BY_AMOUNT)
    assert tally(refunds) == (4, 3, 2, 1, 0)
    assert "For 4 of them, what an earlier judge suggested is still shown" in judge("judge = len", code=3)


@pytest.mark.parametrize(
    "source",
    [
        "import setting\ndef judge(line):\n    return setting.KEPT\n",
        "def judge(line):\n    import setting\n    return setting.KEPT\n",
        "def judge(line):\n    with open('setting.py') as file:\n        return 'True' in file.read()\n",
    ],
    ids=["imported", "imported late", "read late"],
)
def test_so_does_an_edit_to_a_file_that_it_reads(refunds, judge, home, source):
    (home / "setting.py").write_text("KEPT = True")
    judge(source)
    assert tally(refunds) == (4, 4, 4, 0, 0)
    (home / "setting.py").write_text("KEPT = False")
    judge()
    assert tally(refunds) == (4, 4, 0, 4, 0)


@pytest.mark.parametrize(
    ("source", "spec", "flags", "why"),
    [
        (BY_AMOUNT, "mine", [], "--judge-python takes MODULE:FUNCTION"),
        (BY_AMOUNT, "other.py:judge", [], "no file other.py, which --judge-python names"),
        (BY_AMOUNT, "mine:other", [], "mine has no function named other"),
        ("def judge(:", "mine:judge", [], "Cannot load mine: SyntaxError"),
        ("def judge(run, rule): pass", "mine:judge", [], "must take one argument"),
        (BY_AMOUNT, "mine:judge", ["--learn"], "--learn is for a model"),
        (BY_AMOUNT, "mine:judge", ["--model", "large"], "calls no model"),
    ],
)
def test_a_function_that_cannot_be_used_is_refused_at_once(judge, source, spec, flags, why):
    assert why in judge(source, *flags, spec=spec, code=2)
