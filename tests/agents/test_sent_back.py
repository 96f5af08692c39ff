"""Reasoning goes back to the server that gave it, and nowhere else."""

import json

import pytest

from reviewer.agents.settings import AgentSettings
from reviewer.model.address import CaseAddress
from reviewer.running.batch import Batch
from reviewer.running.talk import Talk
from reviewer.workspace.workspace import Workspace
from tests.support.server import FakeServer, Reply, chunk, error

THOUGHT = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"}
CALL = {"type": "function_call", "id": "fc_1", "call_id": "c1", "name": "look", "arguments": "{}"}


@pytest.fixture(autouse=True)
def with_tools(suite):
    (suite / "prompt.md").write_text("Help.\n")
    (suite / "suite.yaml").write_text("name: Plain\nprompt_file: prompt.md\ntools: [{name: look}]\n")
    (suite / "rules/1-guests.yaml").write_text(
        "id: 1\nkind: must-do\ntext: Look first.\ncases:\n"
        "  - {id: easy, turns: [One., Two.]}\n"
        "  - {id: later, context: [{role: user, content: Hi}, {role: assistant, content: Hello}], turns: [One.]}\n"
    )


def thinking(field):
    """Calls a tool after the human's first message, and reasons before every answer."""

    def reply(request):
        call = {"index": 0, "id": "c1", "function": {"name": "look"}, "extra_content": {"signature": "sealed"}}
        said = chunk(tool_calls=[call]) if request.messages[-1]["content"] == "One." else chunk(content="Done.")
        return Reply(events=[chunk(**{field: "Hm."}), said, chunk("stop")])

    return reply


def answers(request):
    return [message for message in request.messages if message.get("role") == "assistant"]


def message(text, phase):
    return {"type": "message", "id": "m1", "role": "assistant", "phase": phase, "content": [output_text(text)]}


def output_text(text):
    return {"type": "output_text", "text": text}


def responding(thought, streamed=False):
    def reply(request):
        first = request.messages[-1].get("content") == "One."
        output = [thought, message("Looking.", "commentary"), CALL] if first else [message("Done.", "final_answer")]
        done = [{"type": "response.output_item.done", "item": item} for item in output]
        end = {"type": "response.completed", "response": {"output": output}}
        return Reply(events=[*done, end] if streamed else [end])

    return reply


@pytest.mark.parametrize("field", ["reasoning", "reasoning_content"])
def test_with_tools_all_reasoning_goes_back_under_the_servers_own_name(run_one, server, field):
    run_one(thinking(field))
    sent = [{key: value for key, value in each.items() if "reasoning" in key} for each in answers(server.requests[-1])]
    assert sent == [{field: "Hm."}] * 2


def test_reasoning_in_think_tags_does_not_go_back(run_one, server):
    run_one("<think>Hm.</think>Done.")
    assert answers(server.requests[-1]) == [{"role": "assistant", "content": "Done."}]


def test_a_server_that_refuses_its_own_reasoning_is_asked_without(run_one):
    refusal = error(400, "messages.2: property 'reasoning' is unsupported")
    run = run_one(lambda request: refusal if "Hm." in str(request.messages) else thinking("reasoning")(request))
    assert (run.status, run.details["left_out"]) == ("complete", ["earlier_reasoning"])


def test_deepseek_gets_the_field_on_answers_from_a_cases_context_too(run_one, server):
    def reply(request):
        if any("reasoning_content" not in each for each in answers(request)):
            return error(400, "The `reasoning_content` in the thinking mode must be passed back to the API.")
        return thinking("reasoning_content")(request)

    assert run_one(reply, case="1/later").status == "complete"
    assert [each["reasoning_content"] for each in answers(server.requests[-1])] == ["", "Hm."]


@pytest.mark.parametrize("streamed", [True, False])
def test_reasoning_items_and_phases_go_back_and_are_not_stored(run_one, server, streamed):
    run = run_one(responding(THOUGHT, streamed), "--api", "responses")
    assert server.requests[-1].messages[2:-1] == [
        THOUGHT,
        message("Looking.", "commentary"),
        CALL,
        {"type": "function_call_output", "call_id": "c1", "output": "ok"},
        message("Done.", "final_answer"),
    ]
    assert run.status == "complete"
    assert "sealed" not in run.model_dump_json()


def test_reasoning_that_is_only_an_id_does_not_go_back(run_one, server):
    run_one(responding(THOUGHT | {"encrypted_content": None}), "--api", "responses")
    sent = server.requests[1].messages[2:-1]
    assert [(item["type"], item.get("phase"), item.get("id")) for item in sent] == [
        ("message", "commentary", None),
        ("function_call", None, None),
    ]


async def test_a_talk_sends_another_server_only_its_own_reasoning(server, suite):
    workspace = Workspace.open(suite)
    rule = workspace.suite.rules[0]
    server.reply = thinking("reasoning_content")
    runs = []
    batch = Batch(
        workspace, AgentSettings(base_url=server.url, model="fake"), [CaseAddress.of(rule.id, rule.cases[0].id)], runs=1
    )
    await batch.run(lambda live, run: runs.append(run))
    assert "sealed" in json.dumps(runs[0].messages)
    with FakeServer(thinking("reasoning")) as other:
        talk = Talk(workspace, AgentSettings(base_url=other.url, model="fake"), rule, rule.cases[0], runs[0], 1)
        await talk.say("Three.")
        await talk.say("Four.")
    assert "sealed" not in str(other.requests)
    assert "reasoning_content" not in str(other.requests)
    assert [each.get("reasoning") for each in answers(other.requests[-1])] == [None, None, "Hm."]
