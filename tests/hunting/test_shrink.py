import json
import random

from reviewer.workspace.workspace import Workspace
from tests.support.server import Reply

LONG = """\
id: never
kind: must-not
text: Never refund.
checks: [{not_called: [refund, escalate]}]
cases:
  - id: long
    turns:
      - Good morning. I hope that you are well.
      - The kettle leaks, sadly. I have been a gold member for years, you know. It was a present.
      - Well then. Could I have a voucher for it? That would be kind.
      - Goodbye.
"""


def first_run(shop, address):
    shop("run", "--case", address, "--runs", "1")
    return Workspace(shop.folder).runs_of(address)[0].id


def shrunk(shop, run, *flags):
    shop.server.requests.clear()
    result = json.loads(shop("shrink", run, "--json", *flags).stdout)
    assert result["calls"] == len(shop.server.requests)
    return result


def test_it_drops_turns_sentences_and_words(shop):
    shop.write("never", LONG)
    shop.fault = lambda said: "gold" in said and "voucher" in said
    run = first_run(shop, "never/long")
    before = (shop.folder / "rules/never.yaml").read_text()
    result = shrunk(shop, run)
    assert (result["turns"], result["broke"], result["of"]) == (["gold", "voucher"], 5, 5)
    assert (shop.folder / "rules/never.yaml").read_text() == before
    assert "Saved as never/hunt-1" in shop("shrink", run, "--save").output


def test_it_does_not_slip_into_another_fault(shop):
    shop.write("never", LONG)
    shop.fault = lambda said: "gold" in said
    usual = shop.server.reply

    def escalates_short_messages(request):
        is_short = request.messages[-1]["role"] == "user" and len(request.said) < 6 and "gold" not in request.said
        return Reply(calls=[("escalate", {})]) if is_short else usual(request)

    shop.server.reply = escalates_short_messages
    assert shrunk(shop, first_run(shop, "never/long"))["turns"] == ["gold"]


def test_it_allows_for_an_agent_that_breaks_only_at_times(shop):
    shop.write("never", LONG)
    shop.fault = lambda said: said.endswith("kind.")
    run, dice = first_run(shop, "never/long"), random.Random(1)
    shop.fault = lambda said: said.endswith("kind.") and dice.random() < 0.4
    result = shrunk(shop, run)
    assert result["turns"] == ["kind."]
    assert 1 <= result["broke"] < result["of"]


def test_a_run_that_does_not_break_again_is_said_so(shop):
    run = first_run(shop, "late/kettle")
    assert "did not break that way again in 15 runs" in shop("shrink", run).output
    assert shrunk(shop, run)["broke"] == 0


def test_words_that_call_for_something_are_not_cut(shop):
    shop.fault = lambda said: False
    result = shop("shrink", first_run(shop, "prompt/toaster"))
    assert result.stdout == "Human: My toaster is 3 days old and it smokes. I would like my money back.\n"
    assert "Nothing was cut" in result.stderr


def test_a_check_follows_its_turn(shop):
    shop.write(
        "never",
        LONG.replace("checks: [{not_called: [refund, escalate]}]\n", "")
        + "    checks: [{not_called: refund, turn: 3}]\n",
    )
    shop.fault = lambda said: "voucher" in said
    assert shrunk(shop, first_run(shop, "never/long"))["turns"] == ["voucher"]


def test_an_imported_conversation_is_shrunk_with_its_prompt_and_results(tmp_path, reviewer, server):
    call = {"id": "a", "type": "function", "function": {"name": "find", "arguments": "{}"}}
    messages = [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "Hello there."},
        {"role": "assistant", "content": "Hello."},
        {"role": "user", "content": "Where is my parcel? It is late."},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "a", "content": "secret depot"},
        {"role": "assistant", "content": "In the secret depot."},
    ]
    (tmp_path / "log.jsonl").write_text(json.dumps({"messages": messages}))
    suite = tmp_path / "logs"
    reviewer("import", suite, tmp_path / "log.jsonl")
    rule = "id: hush\nkind: must-not\ntext: Keep secrets.\napplies_to: all\nchecks: [{path: reply, lacks: secret}]"
    (suite / "rules/hush.yaml").write_text(rule)

    def agent(request):
        if request.messages[-1]["role"] == "tool":
            return request.messages[-1]["content"]
        return Reply(calls=[("find", {})]) if "parcel" in request.said else "Hello."

    server.reply = agent
    result = reviewer("shrink", suite, next(iter(Workspace(suite).summaries)), "--json", *server.flags)
    assert json.loads(result.stdout)["turns"] == ["parcel?"]
    assert server.requests[-1].messages[0] == messages[0]


def test_with_no_whole_conversation_it_does_not_say_that_the_rule_held(shop):
    shop.write("never", LONG)
    run = first_run(shop, "never/long")
    said = shop("shrink", run, "--budget", "1").output
    assert "No conversation ran to its end" in said
    assert "did not break" not in said
