"""Choosing an agent, and where keys may go."""

import json
from dataclasses import replace

import pytest

from reviewer.agents import user_config
from reviewer.agents.models.ask import NoAnswer, open_asker
from reviewer.agents.settings import AgentSettings
from reviewer.agents.transport.server_address import OPENAI_URL, locate
from reviewer.agents.user_config import named_agents
from reviewer.basics.errors import UserError
from reviewer.running.endpoints import NoEndpoint, list_models, remember, resolve
from tests.support.server import FakeServer, Reply, error

KEY = "sk-hush-0123456789"


@pytest.fixture
def keys(monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: hush-team\nx-api-key: hush-too")
    monkeypatch.setenv("OTHER_KEY", "other-key-123\n")


def configure(text):
    user_config.folder().mkdir(parents=True, exist_ok=True)
    (user_config.folder() / "agents.yaml").write_text(text)


def test_another_address_gets_nothing_of_openai(run_one, server, keys, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/elsewhere")
    run_one()
    run_one(None, "--api-key-env", "OTHER_KEY")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    run_one(agent=["--agent-url", server.url])
    assert [request.headers.get("authorization") for request in server.requests] == [None, "Bearer other-key-123", None]
    assert "hush" not in str(server.requests)


def test_openai_base_url_gets_it_all(run_one, server, keys, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url + "/")
    monkeypatch.setenv("REVIEWER_MODEL", "fake")
    run_one(agent=["--seed", 1])
    headers = server.requests[0].headers
    assert (headers["authorization"], headers["openai-organization"], headers["x-team"]) == (
        f"Bearer {KEY}",
        KEY,
        "hush-team",
    )


@pytest.mark.parametrize(
    ("url", "sent"),
    [
        (OPENAI_URL, True),
        ("https://eu.api.openai.com/v1", True),
        ("http://api.openai.com/v1", False),
        ("https://api.openai.com.example/v1", False),
        ("https://mine.openai.azure.com", False),
    ],
)
def test_which_addresses_are_openai(keys, url, sent):
    assert (KEY in str(locate(url, None).headers)) == sent


def test_azure(run_one, server, keys):
    assert locate("https://mine.openai.azure.com/", "OTHER_KEY").url == "https://mine.openai.azure.com/openai/v1"
    whole = "/openai/deployments/d/chat/completions?api-version=2024-10-21"
    for path in (whole, "/?api-version=2024-10-21"):
        url = server.url.removesuffix("/v1") + path
        run_one(agent=["--base-url", url, "--model", "d", "--api-key-env", "OTHER_KEY"])
    sent = [(each.path, each.headers["api-key"], each.headers.get("authorization")) for each in server.requests]
    assert sent == [(whole, "other-key-123", None)] * 2


def test_a_redirect_is_not_followed(run_one, keys):
    with FakeServer() as other:
        moved = Reply(status=307, json={}, headers={"Location": f"{other.url}/chat/completions"})
        assert "redirects" in run_one(moved, "--api-key-env", "OTHER_KEY").error
        assert other.requests == []


@pytest.mark.parametrize(
    "reply",
    [
        error(401, f"Incorrect API key provided: {KEY}"),
        error(401, "Incorrect API key provided: sk-hush-******6789"),
        error(400, "x" * 285 + f" {KEY}"),
        Reply(events=[{"error": {"message": f"Bearer {KEY} failed"}}]),
        Reply(events=[f"<p>{'x' * 65} {KEY}</p>".encode()]),
    ],
)
def test_an_echoed_key_is_neither_shown_nor_stored(reviewer, suite, server, stored, keys, reply):
    server.reply = lambda request: reply
    result = reviewer("run", suite, "--case", "1/easy", *server.flags, "--api-key-env", "OPENAI_API_KEY", code=3)
    assert "sk-hu" not in result.output + str(stored())


@pytest.mark.parametrize("key", ["hush-0123456789", 'hush"\\é-0123456789', "hush!"])
@pytest.mark.parametrize(
    "echo",
    [
        lambda body: error(401, f"No such key: {body['vault']['api_key']}"),
        lambda body: Reply(status=422, json={"detail": [{"input": body["vault"]}]}),
        lambda body: Reply(events=[{"error": {"message": f"Refused {json.dumps(body['vault'])}"}}]),
        lambda body: Reply(events=[f"<p>{body['vault']['api_key']}</p>".encode()]),
    ],
)
def test_an_echoed_key_from_the_extra_body_is_hidden(reviewer, suite, server, stored, echo, key):
    server.reply = lambda request: echo(request.body)
    extra = ["--extra-body", json.dumps({"vault": {"api_key": key}})]
    for agent in (server.flags, ["--agent-url", server.url]):
        result = reviewer("run", suite, "--case", "1/easy", "--runs", 1, *agent, *extra, code=3)
        assert "[hidden]" in stored()[-1].error
        assert "hush" not in result.output + str(stored())


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        ([], "--base-url"),
        (["--model", "m"], "No endpoint"),
        (["--base-url", "URL"], "No model"),
        (["--base-url", "localhost:8080", "--model", "m"], "Write it in full"),
        (["--base-url", "URL", "--model", "m", "--api-key-env", "UNSET"], "UNSET holds no key"),
        (["--base-url", "URL", "--model", "m", "--api-key-env", KEY], "not the key itself"),
        (["--agent-url", "URL", "--agent-python", "a:b"], "not both"),
    ],
)
def test_bad_settings(reviewer, suite, server, flags, advice):
    result = reviewer("run", suite, *(flag.replace("URL", server.url) for flag in flags), code=2)
    assert advice in result.stderr
    assert KEY not in result.output


def test_flags_then_the_named_agent_then_the_environment_then_the_default(keys, monkeypatch):
    configure(
        "default: home\nagents:\n"
        "  home: {base_url: 'http://localhost:1/v1', model: small, api_key_env: OTHER_KEY, parameters: {seed: 1}}\n"
        "  code: {python: 'a:b'}\n"
    )
    home = named_agents()["home"]
    assert resolve(AgentSettings()) == resolve(home) == home
    assert resolve(AgentSettings(parameters={"top_p": 1})).parameters == {"seed": 1, "top_p": 1}
    assert resolve(AgentSettings(model="large")) == replace(home, model="large", name=None)
    assert resolve(AgentSettings(name="code")).python == "a:b"
    assert resolve(AgentSettings(name="home", base_url="http://localhost:2/v1")).api_key_env is None
    monkeypatch.setenv("OPENAI_BASE_URL", "http://localhost:3/v1")
    with pytest.raises(NoEndpoint):
        resolve(AgentSettings())
    monkeypatch.setenv("REVIEWER_MODEL", "other")
    assert resolve(AgentSettings()) == AgentSettings(base_url="http://localhost:3/v1", model="other")
    assert resolve(AgentSettings(name="home")) == home


def test_a_key_is_never_sent_to_a_default_address(keys):
    remember(AgentSettings(base_url="http://localhost:1/v1", model="first"))
    with pytest.raises(UserError, match="needs an address"):
        resolve(AgentSettings(model="m", api_key_env="OTHER_KEY"))
    assert resolve(AgentSettings(model="m", api_key_env="OPENAI_API_KEY")).base_url == OPENAI_URL


def test_remembers_without_credentials(keys):
    remember(AgentSettings(base_url="http://localhost:1/v1", model="first"))
    remember(AgentSettings(base_url="http://me:hush@localhost:2/v1?key=hush", model="m", api_key_env="OPENAI_API_KEY"))
    assert (resolve(AgentSettings()).base_url, list(named_agents())) == ("http://localhost:2/v1", ["first", "m"])
    with pytest.raises(UserError):
        remember(AgentSettings(model="m", api_key_env=KEY))
    assert "hush" not in "".join(path.read_text() for path in user_config.folder().iterdir())


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (f"agents: {{a: {{api_key: {KEY}}}}}", "Did you mean `api_key_env`"),
        (f"agents:\n  a: [{KEY}\n", "agents.yaml:3"),
        ("agents: {a: {api: other}}", "`api` of agent a"),
        ("agents: {a: {concurrency: -1}}", "above 0"),
        ("agents: [a]", "keys with values"),
        ("default: b", "not among"),
        ("format: 2", "Upgrade"),
    ],
)
def test_a_mistake_in_the_config(reviewer, suite, text, advice):
    configure(text)
    told = reviewer("run", suite, code=2).stderr
    assert advice in told
    assert KEY not in told


async def test_lists_models(server):
    server.models = ["b", "a"]
    assert await list_models(AgentSettings(base_url=server.url)) == ["a", "b"]
    with pytest.raises(UserError, match="Check the address"):
        await list_models(AgentSettings(base_url=server.url.removesuffix("/v1")))


async def test_asking_for_an_object(server):
    schema = {"type": "object", "properties": {"why": {"type": "string"}}, "required": ["why"]}
    question = [{"role": "user", "content": "Why?"}]
    async with open_asker(AgentSettings(base_url=server.url, model="fake")) as asker:
        server.reply = lambda request: 'Here it is:\n```json\n{"why": "so"}\n```'
        assert await asker.ask(question, schema) == {"why": "so"}
        assert '"why"' in server.requests[0].messages[0]["content"]
        for bad in ("No.", {"why": 1}, Reply('{"why": "so"}', finish="length")):
            server.reply = lambda request, bad=bad: bad
            with pytest.raises(NoAnswer):
                await asker.ask(question, schema)
        server.reply = lambda request: error(401, "No key")
        with pytest.raises(UserError, match="wants a key"):
            await asker.ask(question, schema)
