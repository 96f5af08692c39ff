"""No key is stored or exported."""

import json

import pytest

from reviewer.agents import user_config
from reviewer.agents.settings import AgentSettings
from reviewer.basics.credentials import keys_in, without_keys
from reviewer.exchange.exporting import FORMATS
from reviewer.model.run import AgentVersion, Run, Turn
from tests.imports.samples import (
    INSPECT_HEADER,
    SHAREGPT,
    agent,
    chat,
    inspect_sample,
    promptfoo_result,
    tau2_results,
    tau_trial,
    tree,
    user,
)

KEY = "made-up-1"
HOLDING_A_KEY = [
    *({name: KEY} for name in ("access_token", "secret_key", "password", "x-api-key", "Cookie", "apiKey", "HF_TOKEN")),
    {"api_keys": {"openai": KEY}},
    {"auth": {"type": "bearer", "token": KEY}},
    {"url": f"https://ann:{KEY}@example.com/v1"},
    {"url": f"postgres://{KEY}@example.com"},
    {"url": f"https://example.com/v1?api-version=1&key={KEY}"},
    {"note": f"See https://example.com/file?X-Amz-Signature={KEY} for it."},
    {"headers": [["Accept", "*/*"], ["X-Api-Key", KEY]]},
    {"rawHeaders": ["Accept", "*/*", "X-Api-Key", KEY]},
    {"headers": [{"name": "X-Api-Key", "value": KEY}]},
    {"headers": [f"X-Api-Key: {KEY}"]},
    {"headers": {"X-Own": f"Bearer {KEY}"}},
    {"command": f"curl -H 'Authorization: Bearer {KEY}' example.com"},
    {"argv": ["serve", "--api-key", KEY]},
    {"config": json.dumps({"password": KEY})},
]
HOLDING_NONE = [
    {"max_tokens": 9, "token": 3, "usage": {"prompt_tokens": 1}, "tokens": ["a", "password", "b"]},
    {"eos_token": "</s>", "prompt_cache_key": "shop", "api_key_env": "MY_KEY", "author": "Ann", "api_key": ""},
    {"logprobs": [{"token": "Hi", "logprob": -0.1}]},
    {"properties": {"password": {"type": "string", "format": "password"}}, "required": ["password", "user"]},
    {"url": "https://example.com/ann@home?page=2", "note": "The bearer of bad news."},
]


@pytest.mark.parametrize("value", HOLDING_A_KEY, ids=str)
def test_a_key_is_found_and_taken_out(value):
    cleaned = without_keys(value)
    assert keys_in(value) == [KEY]
    assert KEY not in json.dumps(cleaned)
    assert without_keys(cleaned) == cleaned
    assert keys_in(cleaned) == []


@pytest.mark.parametrize("value", HOLDING_NONE, ids=str)
def test_what_only_sounds_like_a_key_stays(value):
    assert without_keys(value) == value


ADDRESS = f"https://ann:{KEY}@example.com/v1?key={KEY}"
SETTINGS = {"access_token": KEY, "config": {"url": ADDRESS, "headers": [["Authorization", f"Bearer {KEY}"]]}}
LOGS = {
    "chat": chat(model=ADDRESS, **SETTINGS),
    "a message's fields": {"messages": [user("Hi"), agent("Hello", **SETTINGS)]},
    "an image": chat([{"type": "image_url", "image_url": {"url": ADDRESS}}]),
    "a repeated key": chat(api_key=KEY, note=f"Sent with {KEY}"),
    "sharegpt": SHAREGPT | SETTINGS,
    "inspect": INSPECT_HEADER | {"samples": [inspect_sample(metadata=SETTINGS, error=f"{KEY} is wrong")]},
    "promptfoo": [promptfoo_result(provider=ADDRESS, vars={"token": KEY}, error=f"No answer from {ADDRESS}")],
    "tau-bench": [tau_trial() | SETTINGS],
    "tau2-bench": tau2_results(**SETTINGS),
}


def holds_the_key(folder):
    return any(KEY.encode() in data for data in tree(folder).values() if data)


@pytest.mark.parametrize("source", LOGS)
def test_no_reader_stores_a_key(bring, source):
    said = bring(bring.file(LOGS[source]))
    assert "Imported 1 run" in said and KEY not in said and not holds_the_key(bring.folder)
    assert "Nothing was added" in bring(bring.file(LOGS[source]))


def test_a_key_in_the_conversation_itself_is_evidence_and_is_pointed_out(bring):
    assert "in the conversation itself" in bring(bring.lines(chat(answer=f"Use {ADDRESS}")))
    assert KEY in bring.runs[0].turns[0].reply


def test_keys_that_are_already_stored_are_not_exported(workspace, reviewer, bring):
    version = AgentVersion(version="old", name="old", model="wren", parameters=SETTINGS)
    about = {"rule": "1", "case": "easy", "input": workspace.cases["1/easy"][1].input, "agent": "old"}
    whole = Run(**about, status="complete", **chat(), turns=[Turn(message=1)], details={"fields": SETTINGS})
    workspace.add_runs([whole, Run(**about, status="failed", messages=[], error=f"{KEY} is wrong")], [version])
    reviewer("mark", workspace.folder, whole.id, "--as", "kept")
    for name in FORMATS:
        assert KEY not in reviewer("export", workspace.folder, "--all", "--format", name).stdout
    exported = reviewer("export", workspace.folder, "--all").stdout
    assert "Nothing was added" in reviewer("import", workspace.folder, bring.file(exported)).stderr
    said = bring(bring.file(exported.replace("[left out]", KEY).replace(f"{KEY} is wrong", "Wrong")))
    assert "API keys left out" in said and not holds_the_key(bring.folder)


def test_a_remembered_agent_has_neither_the_key_nor_a_placeholder(home):
    parameters = {"temperature": 0, "api_key": KEY, "proxy": {"url": ADDRESS, "retries": 2}}
    left_out = user_config.remember(
        AgentSettings(model="wren", base_url="http://localhost:1/v1", parameters=parameters)
    )
    assert left_out == ["api_key", "proxy"] and not holds_the_key(user_config.folder())
    assert user_config.default_agent().parameters == {"temperature": 0, "proxy": {"retries": 2}}
