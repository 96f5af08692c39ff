import json
from math import log

import pytest

from reviewer.agents.models import ignored_parameters
from tests.support.server import Reply, chunk, error, turn
from tests.support.suites import rewrite


def rejecting(test, message, status=400, **fields):
    return lambda request: error(status, message, **fields) if test(request.body) else turn(request)


def incomplete(reason):
    return {"type": "response.incomplete", "response": {"incomplete_details": {"reason": reason}}}


def form(body):
    return body.get("response_format", {}).get("type")


def test_asks_for_a_strict_schema_with_the_keys_in_order(run_one, server):
    run = run_one()
    body = server.requests[0].body
    assert body["response_format"]["json_schema"]["strict"] is True
    assert list(server.requests[0].schema["properties"]) == ["profile", "reply", "route", "confidence"]
    assert not {"temperature", "seed", "max_tokens", "max_completion_tokens", "tools"} & body.keys()
    assert '"guests"' in body["messages"][0]["content"]  # for servers that ignore response_format
    assert run.details == {"api": "chat", "format": "json_schema"}


@pytest.mark.parametrize(
    ("reply", "details", "rejected"),
    [
        (rejecting(lambda b: form(b) == "json_schema", "json_schema is not supported"), {"format": "json_object"}, 1),
        (rejecting(form, "Unknown field", 422, param="response_format"), {"format": "prompt"}, 2),
        (rejecting(lambda b: form(b) == "json_schema", "failed to parse grammar", 500), {"format": "json_object"}, 1),
        (rejecting(lambda b: "logprobs" in b, "You may not request logprobs", 403), {"left_out": ["logprobs"]}, 1),
        (rejecting(lambda b: "stream_options" in b, "Extra: stream_options"), {"left_out": ["stream_options"]}, 1),
        (rejecting(lambda b: "stream_options" in b, "Bad request"), {"left_out": ["stream_options"]}, 2),
        (rejecting(lambda b: form(b) == "json_schema", "Bad request"), {"format": "json_object"}, 4),
    ],
)
def test_steps_down_once_for_the_batch(reviewer, suite, server, stored, monkeypatch, reply, details, rejected):
    monkeypatch.setattr("reviewer.agents.models.chat_model.HEAD_START_SECONDS", 60)
    server.reply = reply
    reviewer("run", suite, "--runs", 2, *server.flags)
    assert len(server.requests) == 8 + rejected
    assert [run.details for run in stored()] == [{"api": "chat", "format": "json_schema"} | details] * 6


def test_a_rejection_inside_a_stream_steps_down_too(run_one):
    refusal = Reply(events=[{"error": {"code": 400, "message": "response_format is unavailable"}}])
    run = run_one(lambda request: refusal if form(request.body) == "json_schema" else turn(request))
    assert (run.status, run.details["format"]) == ("complete", "json_object")


def test_a_reasoning_model(reviewer, suite, server, stored):
    def reply(request):
        for name in ("max_tokens", "temperature", "top_p", "logprobs"):
            if name in request.body:
                return error(400, f"Unsupported parameter: '{name}' is not supported with this model.", param=name)
        return turn(request)

    server.reply = reply
    flags = ["--temperature", 0, "--max-tokens", 99, "--reasoning-effort", "low", "--extra-body", '{"top_p": 0.5}']
    result = reviewer("run", suite, "--runs", 1, *server.flags, *flags)
    last = server.requests[-1].body
    assert (last["max_completion_tokens"], last["reasoning_effort"], form(last)) == (99, "low", "json_schema")
    assert None not in last.values()
    assert stored()[0].details["left_out"] == ["logprobs", "temperature", "top_p"]
    assert result.stderr.count("does not take temperature or top_p") == 1


@pytest.mark.parametrize("api", ["chat", "responses"])
def test_ollama_with_a_model_that_cannot_think(run_one, api):
    reply = rejecting(lambda body: {"reasoning_effort", "reasoning"} & body.keys(), '"fake" does not support thinking')
    run = run_one(reply, "--reasoning-effort", "low", "--api", api)
    assert (run.status, run.details["left_out"]) == ("complete", ["reasoning_effort"])


def test_parameters_that_a_provider_ignores_are_noted(reviewer, suite, server, monkeypatch):
    flags = ["--more", "--seed", 1, "--reasoning-effort", "low", "--temperature", 0]
    assert "does not take" not in reviewer("run", suite, *server.flags, *flags).stderr
    at_anthropic = ignored_parameters.ignored_at("https://api.anthropic.com/v1", reasoned=False)
    monkeypatch.setitem(ignored_parameters._ALWAYS, "127.0.0.1", at_anthropic)
    assert reviewer("run", suite, *server.flags, *flags).stderr.count("does not take reasoning_effort or seed for") == 1


def test_deepseek_ignores_the_temperature_only_while_it_reasons():
    assert "temperature" in ignored_parameters.ignored_at("https://api.deepseek.com", reasoned=True)
    assert not ignored_parameters.ignored_at("https://api.deepseek.com", reasoned=False)


def test_one_conversation_that_is_too_long_changes_nothing_for_the_rest(reviewer, suite, server, stored):
    server.reply = rejecting(lambda body: "table." in str(body), "exceeds the available context size")
    reviewer("run", suite, "--runs", 1, *server.flags, code=3)
    runs = {run.case: run for run in stored()}
    assert "too long" in runs["easy"].error
    assert runs["angry"].details["format"] == "json_schema"
    assert len(server.requests) == 4


def test_a_prompt_that_was_silently_cut_is_noted(reviewer, suite, server):
    usage = {"choices": [], "usage": {"prompt_tokens": 2048}}
    server.reply = lambda request: Reply(events=[chunk("stop", content=json.dumps(turn(request))), usage])
    assert "context size" not in reviewer("run", suite, *server.flags).stderr
    rewrite(suite / "suite.yaml", "You take", "Be kind. " * 3000)
    assert reviewer("run", suite, *server.flags).stderr.count("context size") == 1


def test_parameters_are_sent_and_make_the_version(run_one, server):
    plain = run_one()
    tuned = run_one(None, "--temperature", 0, "--seed", 0, "--max-tokens", 9, "--extra-body", '{"logprobs": null}')
    body = server.requests[-1].body
    assert (body["temperature"], body["seed"], body["max_tokens"]) == (0, 0, 9)
    assert not {"logprobs", "top_logprobs"} & body.keys()
    assert tuned.agent != plain.agent
    assert run_one(None, "--agent", "renamed", "--timeout", 50).agent == plain.agent


@pytest.mark.parametrize("flags", [["--extra-body", "[1]"], ["--extra-body", '{"model": 1}'], ["--temperature", "nan"]])
def test_bad_parameters(reviewer, suite, server, flags):
    assert flags[0] in reviewer("run", suite, *server.flags, *flags, code=2).stderr


def test_responses_api(run_one, server):
    run = run_one(None, "--api", "responses", "--max-tokens", 50, "--reasoning-effort", "low", case="1/hard")
    request = server.requests[1]
    assert (run.status, run.usage.input_tokens, run.details["api"]) == ("complete", 200, "responses")
    assert (request.path, request.body["store"], request.body["max_output_tokens"]) == ("/v1/responses", False, 50)
    assert request.body["reasoning"] == {"effort": "low"}
    assert request.body["text"]["format"].keys() == {"type", "name", "strict", "schema"}
    assert [item["role"] for item in request.messages] == ["system", "user", "assistant", "user"]


@pytest.mark.parametrize(
    ("last", "status", "reason"),
    [
        ({"type": "error", "code": "x", "message": "It broke"}, "failed", "It broke"),
        ({"type": "response.failed", "response": {"error": {"message": "It broke"}}}, "failed", "It broke"),
        (incomplete("max_output_tokens"), "failed", "token limit"),
        (incomplete("steered"), "failed", "ended before"),
        (incomplete("content_filter"), "invalid", "filter"),
        ({"type": "response.in_progress"}, "failed", "ended before"),
    ],
)
def test_responses_errors_are_events(run_one, last, status, reason):
    def reply(request):
        return Reply(events=[{"type": "response.output_text.delta", "delta": json.dumps(turn(request))}, last])

    run = run_one(reply, "--api", "responses")
    assert run.status == status
    assert reason in run.error


def test_a_whole_response_in_place_of_events(run_one):
    def reply(request):
        message = {"type": "message", "content": [{"type": "output_text", "text": json.dumps(turn(request))}]}
        aside = {"type": "message", "phase": "commentary", "content": [{"type": "output_text", "text": "Let me see."}]}
        output = [{"type": "reasoning"}, aside, message | {"phase": "final_answer"}]
        return Reply(json={"status": "completed", "error": None, "output": output})

    run = run_one(reply, "--api", "responses")
    assert (run.status, run.messages[-1]["reasoning"]) == ("complete", "Let me see.")


def token(text, chance=1.0, **others):
    top = [{"token": word, "logprob": log(p)} for word, p in others.items()]
    return {"token": text, "logprob": log(chance), "top_logprobs": top}


@pytest.mark.parametrize(
    ("deciding", "stated", "expected"),
    [
        ([token('"'), token("agent", 0.6, agent=0.6, person=0.2, other=0.2)], 0, (0.75, "logprobs")),
        ([token('"'), token("ag", 0.1, ag=0.1, agent=0.2, per=0.1, peril=0.5), token("ent")], 0, (0.75, "logprobs")),
        ([token('"agent', 0.9, **{'"agent': 0.9, '"person': 0.1})], 0, (0.9, "logprobs")),
        ([token('"'), token("agent", 0.99, agent=0.99, x=0.001)], 0, (0.998991, "logprobs")),
        ([token('"'), token("agent", 0.001, home=0.5, main=0.2)], 0.7, (0.7, "stated")),
        (None, 0.7, (0.7, "stated")),
        (None, 95, (None, None)),
        (None, "high", (None, None)),
        (None, True, (None, None)),
    ],
)
def test_confidence(run_one, deciding, stated, expected):
    before = '{"profile": {}, "reply": "The \\"route\\": \\"agent\\"", "route": '
    after = f'", "confidence": {json.dumps(stated)}}}'
    tokens = [token(before), *deciding, token(after)] if deciding else []
    events = [chunk(logprobs={"content": [each]}, content=each["token"]) for each in tokens]
    said = run_one(Reply(events=[*(events or [chunk(content=f'{before}"agent{after}')]), chunk("stop")])).turns[0]
    assert (said.confidence, said.confidence_from) == expected
