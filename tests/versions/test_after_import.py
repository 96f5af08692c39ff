"""Which runs count after an import."""

import json

import pytest


@pytest.fixture
def exported(shop):
    """The agent last asked for breaks rule 1, and the newest runs are those of one that keeps it."""
    for function in ("promises", "answer", "promises"):
        shop.run(function)
    shop.write("all.jsonl", shop.says("export", "--all"))
    return shop.folder / "all.jsonl"


def gate(reviewer, code):
    return reviewer("gate", "copy", "--by", "checks", "--rule", 1, code=code).stdout


def test_an_export_carries_the_agent_last_asked_for(reviewer, exported):
    reviewer("import", "copy", exported)
    assert "broken in 1 of 1 run" in gate(reviewer, code=1)
    assert reviewer("export", "copy", "--all").stdout == exported.read_text()


def test_the_agent_is_carried_even_if_none_of_its_runs_is(reviewer, shop, exported):
    shop.mark(next(line for line in shop.lines("1") if line["agent"]["name"] == "bot:answer"), "kept")
    shop.says("export", "-o", "kept.jsonl")
    reviewer("import", "copy", "kept.jsonl")
    assert "not bot:promises" in gate(reviewer, code=1)


def test_an_import_never_switches_a_suite_that_has_its_own_request(shop, exported):
    shop.run("answer")
    shop.reviewer("import", "suite", exported)
    shop.passes()


def test_an_export_from_before_requests_were_carried_still_imports(reviewer, exported):
    lines = [json.loads(line) for line in exported.read_text().splitlines()]
    restore = json.loads(lines[0]["restore"])
    del restore["asked_for"]
    lines[0]["restore"] = json.dumps(restore)
    exported.write_text("\n".join(map(json.dumps, lines)))
    assert "Imported 4 runs" in reviewer("import", "copy", exported).stderr
    gate(reviewer, code=0)


def test_importing_an_earlier_agent_again_says_that_its_runs_do_not_count(reviewer, shop):
    def bring(name):
        messages = [{"role": "user", "content": "Refund me."}, {"role": "assistant", "content": f"I am {name}."}]
        shop.write("log.jsonl", json.dumps({"messages": messages}))
        return reviewer("import", "logs", "log.jsonl", "--agent", name).stderr

    assert "Not counted" not in bring("v1") + bring("v1") + bring("v2") + bring("v2")
    said = bring("v1")
    assert "Already there: 1 run." in said and "Not counted: 1 run of v1" in said and "give --agent v1 to" in said
    assert "v1" in reviewer("status", "logs", "--agent", "v1").stdout
