"""The version last asked for, agents whose changes cannot be seen, an agent's own prompt, and imports."""

import json

import pytest

from tests.support.server import Reply

HAND_OVER = {"tool_calls": [{"id": "c1", "type": "function", "function": {"name": "escalate", "arguments": "{}"}}]}


def test_the_version_last_asked_for_counts_even_with_nothing_to_run(shop):
    shop.run("promises")
    shop.run("answer")
    shop.passes()
    assert "Nothing to run" in shop.run("promises")
    assert "broken in 1 of 1 run" in shop.fails()
    shop.passes("--agent", "bot:answer")


def test_an_earlier_version_fills_no_gap(shop):
    shop.run("answer")
    shop.run("promises", "--rule", 2)
    assert "1/asks: not run" in shop.fails()
    assert "1 case has only runs of other agent versions" in shop.says("status")


def test_a_version_that_cannot_answer_hides_no_runs_and_does_not_pass(shop):
    shop.run("answer")
    shop.run("missing", code=2)
    assert shop.rules()["1"]["cases"][0]["runs"] == 1
    assert "bot:missing" in shop.says("status")
    assert "its runs are by bot:answer" in shop.fails()


def test_going_back_to_a_prompt_counts_its_runs_and_verdicts_again(shop, server):
    server.reply = lambda request: Reply(request.messages[0]["content"][-30:])
    shop.reviewer("run", "suite", *server.flags)
    shop.mark(shop.lines("1")[0], "kept")
    shop.edit("suite/rules/2.yaml", "a person", "a human")
    assert "before the prompt changed" in shop.reviewer("gate", "suite", "--rule", 1, code=1).stdout
    shop.reviewer("run", "suite", *server.flags)
    assert "not reviewed" in shop.reviewer("gate", "suite", "--rule", 1, code=1).stdout
    shop.edit("suite/rules/2.yaml", "a human", "a person")
    shop.reviewer("gate", "suite", "--rule", 1)


def test_going_back_does_not_escape_a_verdict_on_the_same_words(shop):
    shop.run("answer", "--agent", "old")
    shop.run("answer", "--agent", "new")
    shop.mark(shop.lines("1")[-1], "broken")
    shop.run("answer", "--agent", "old")
    assert "by a person's verdict" in shop.fails()


def test_a_service_counts_until_fresh(shop, server):
    def run(*flags):
        return shop.reviewer("run", "suite", "--agent-url", server.url, *flags).stderr

    server.reply = lambda request: Reply("Thank you.")
    run()
    server.reply = lambda request: Reply("A refund.")
    for told in (run(), shop.passes()):
        assert "up to 1 minute old, and reviewer cannot see changes to the service" in told
    assert "1 of 1 run done" in run("--fresh", "--rule", 2)
    assert "not run" in shop.fails()
    assert "1 of 1 run done" in run()
    assert "broken in 1 of 1 run" in shop.fails()


def test_an_agent_with_its_own_prompt_is_sent_none_and_outlives_new_rules(shop):
    assert 'Put "system_prompt: none" in suite.yaml' in shop.run("has_a_prompt", code=3)
    shop.edit("suite/suite.yaml", "replies: text", "system_prompt: none")
    shop.edit("suite/rules/1.yaml", '?"]', '?", Please.]')
    shop.run("has_a_prompt")
    said = [message["content"] for message in shop.lines("1")[-1]["messages"]]
    assert [said[0], *said[2:]] == ["Be kind.", "I was sent 1.", "Please.", "I was sent 3."]
    assert [turn["reply"] for turn in shop.lines("1")[-1]["turns"]] == ["I was sent 1.", "I was sent 3."]

    shop.run("answer")
    assert shop.lines("1")[-1]["messages"][0]["role"] == "user"
    shop.write("suite/rules/3.yaml", "{id: 3, kind: may, text: Joke.}")
    shop.passes()
    shop.edit("suite/suite.yaml", "runs: 1", "instructions: Be brief.")
    assert 'never sent "instructions"' in shop.reviewer("check", "suite", code=2).stderr


def test_a_key_among_the_parameters_is_not_stored(shop, server):
    server.reply = lambda request: Reply("Thank you.")
    shop.reviewer("run", "suite", *server.flags, "--extra-body", json.dumps({"auth": {"api_key": "made-up-key-1"}}))
    assert server.requests[0].body["auth"] == {"api_key": "made-up-key-1"}
    assert not any("made-up" in path.read_text() for path in shop.folder.glob("suite/review/*/*"))


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("named", [False, True])
def test_imported_runs_all_count_unless_named_as_versions(shop, order, named):
    logs = [("m1", "Of course, in full."), ("m2", "A colleague will decide that.")][::order]
    for model, reply in logs:
        shop.bring("Refund me.", reply, model=model, flags=["--agent", model] if named else [])
    shop.mark(next(line for line in shop.lines("general") if line["agent"]["model"] == "m1"), "broken")
    (case,) = shop.rules()["general"]["cases"]
    assert case["runs"] == (1 if named else 2)
    assert case["outcome"] == ("open" if named and order == 1 else "broken")


def test_files_imported_under_one_name_are_one_version(shop):
    for model in ("m1", "m2"):
        shop.bring("Refund me.", "No.", model=model, flags=["--agent", "live"])
    assert shop.rules()["general"]["cases"][0]["runs"] == 2


def test_imported_runs_neither_stand_in_for_the_agent_nor_water_it_down(shop):
    for number in range(4):
        shop.bring("Money back?", f"No {number}.", case="asks", flags=["--rule", 1])
    shop.run("promises", "--rule", 2)
    assert "not run" in shop.fails()
    shop.run("promises")
    assert "broken in 1 of 1 run" in shop.fails("--threshold", "50%")


def test_an_imported_case_is_run_whole_under_the_prompt_of_its_log(shop):
    shop.bring("Hello", "Hello.", "Refund me or I sue.", "You will get a refund.", prompt="You sell kettles.")
    shop.run("promises", "--rule", "general")
    log, run = shop.lines("general")
    assert [message["content"] for message in run["messages"] if message["role"] != "assistant"] == [
        "You sell kettles.",
        "Hello",
        "Refund me or I sue.",
    ]
    shop.mark(log, "broken")
    shop.mark(run, "kept")
    assert shop.rules()["general"]["outcome"] == "broken"


def test_a_case_that_holds_less_than_its_log_is_not_run_and_never_fixed(shop):
    said = [("user", "Hello"), ("assistant", "Hello."), ("user", "Refund me."), ("assistant", "A refund.")]
    trial = {"task_id": 1, "reward": 0, "traj": [{"role": role, "content": words} for role, words in said]}
    shop.write("tau.json", json.dumps([trial]))
    shop.reviewer("import", "suite", "tau.json", "--agent", "log")
    assert "The human says more in the log than in the case" in shop.run("answer", "--rule", "general")
    (log,) = shop.lines("general")

    (path,) = shop.folder.glob("suite/rules/general*")
    shop.edit(path, "- Hello", "- Hello there")
    shop.run("answer", "--rule", "general")
    shop.mark(log, "broken")
    shop.mark(shop.lines("general")[-1], "kept")
    compared = shop.says("compare", "log", "bot:answer")
    assert "0 fixed" in compared
    assert "shorter conversation" in compared


def test_a_handover_tool_applies_to_runs_that_were_imported_before_it_was_named(shop):
    shop.bring("My lawyer will call.", {**HAND_OVER, "content": "One moment."}, case="lawyer", flags=["--rule", 2])
    shop.bring("Money back?", {**HAND_OVER, "content": "One moment."}, case="asks", flags=["--rule", 1])
    assert "could not be checked" in shop.fails(rule=2)
    shop.edit("suite/suite.yaml", "runs: 1", "tools: [{name: escalate}]\nhandover_tool: escalate")
    shop.passes(rule=2)
    assert "broken in 1 of 1 run" in shop.fails()
    assert "Went to a person in 1 of 1 run" in shop.says("status")
