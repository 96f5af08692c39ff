import json

import pytest

from tests.support.server import Reply, chunk, error

SAID = {"profile": {"guests": 2}, "reply": "Hé", "route": "agent"}
TEXT = json.dumps(SAID, ensure_ascii=False)
HEAD = f"import asyncio, sys, threading\nSAID = {SAID!r}\nTEXT = {TEXT!r}\n"


@pytest.fixture
def python(home):
    def write(source):
        (home / "my_agent.py").write_text(HEAD + source)
        return ["--agent-python", "my_agent:answer"]

    return write


@pytest.mark.parametrize(
    "source",
    [
        "def answer(messages): return SAID",
        "def answer(messages): messages.clear(); return TEXT",
        "def answer(messages, tools): return {'role': 'assistant', 'content': TEXT}",
        "async def answer(messages): return SAID",
        "def answer(messages): yield from TEXT",
        "async def answer(messages):\n for piece in TEXT: yield piece",
        "import pydantic\nanswer = lambda m: pydantic.create_model('T', profile=dict, reply=str, route=str)(**SAID)",
    ],
)
def test_python_agents(run_one, python, source):
    run = run_one(agent=python(source), case="1/hard")
    assert [said.model_dump(include=set(SAID)) for said in run.turns] == [SAID] * 2
    assert len(run.messages) == 5


def test_a_python_agent_can_hand_back_an_openai_stream(run_one, python, server):
    client = f"import openai\nclient = openai.OpenAI(base_url={server.url!r}, api_key='x')\n"
    agent = python(client + "answer = lambda m: client.chat.completions.create(model='m', messages=m, stream=True)")
    run = run_one(SAID, agent=agent)
    assert (run.turns[0].reply, run.usage.output_tokens) == ("Hé", 20)
    assert run_one(Reply(TEXT, finish=None), agent=agent).status == "failed"


def test_parameters_reach_the_function_or_are_refused(run_one, reviewer, suite, python):
    agent = python("def answer(messages, parameters): return SAID | {'reply': str(parameters)}")
    assert run_one(None, "--seed", 4, agent=agent).turns[0].reply == "{'seed': 4}"
    assert "would not reach" in reviewer("run", suite, "--seed", 4, *python("answer = lambda m: SAID"), code=2).stderr


def test_an_agent_can_report_the_tools_that_it_ran(run_one, python):
    call = {"role": "assistant", "tool_calls": [{"id": "1", "function": {"name": "look", "arguments": {"a": 1}}}]}
    steps = [call, {"role": "tool", "tool_call_id": "1", "content": "Found"}, {"role": "assistant", "content": TEXT}]
    run = run_one(agent=python(f"def answer(messages): return {steps!r}"))
    assert [(call.name, call.arguments) for call in run.turns[0].tool_calls] == [("look", {"a": 1})]
    assert (run.messages[3]["content"], run.turns[0].message) == ("Found", 4)


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("def answer(m): raise KeyError('menu')", "KeyError: 'menu' (my_agent.py:4)"),
        ("def answer(m): raise TimeoutError('slow kitchen')", "slow kitchen"),
        ("def answer(m): sys.exit(1)", "SystemExit"),
        ("def answer(m): next(iter(()))", "StopIteration"),
        ("async def answer(m): raise asyncio.CancelledError", "CancelledError"),
        ("def answer(m):\n yield TEXT\n raise OSError('late')", "late"),
        ("def answer(m): raise OSError('bad key sk-very-secret')", "bad key [hidden]"),
        ("def answer(m):\n while True: yield ' ' * 50", "whitespace"),
        ("async def answer(m): sys.exit(1)", "SystemExit"),
        ("def answer(): pass", "TypeError"),
        ("def answer(m): pass", "returned nothing"),
        ("def answer(m): return object()", "something other than"),
        ("def answer(m): return m", "only the new"),
    ],
)
def test_an_exception_is_a_failed_run(run_one, python, monkeypatch, source, reason):
    monkeypatch.setenv("SOME_API_KEY", "sk-very-secret")
    run = run_one(agent=python(source))
    assert run.status == "failed"
    assert reason in run.error


@pytest.mark.parametrize(
    "source", ["def answer(m): threading.Event().wait(5)", "async def answer(m): await asyncio.sleep(99)"]
)
def test_a_stuck_function_has_a_deadline(run_one, python, source):
    assert "stalled" in run_one(None, "--timeout", 0.05, agent=python(source)).error


def test_new_code_or_a_new_name_is_a_new_version(run_one, python):
    first = run_one(agent=python("def answer(m): return SAID"))
    agent = python("def answer(m): return SAID | {'reply': 'New'}")
    edited, named = run_one(agent=agent), run_one(None, "--agent", "second", agent=agent)
    assert edited.turns[0].reply == "New"
    assert len({first.agent, edited.agent, named.agent}) == 3
    assert run_one(agent=["--agent-python", "./my_agent.py:answer"]).status == "complete"


@pytest.mark.parametrize(
    ("spec", "source", "advice"),
    [
        ("my_agent", "", "MODULE:FUNCTION"),
        ("my_agent:nothing", "", "no function named nothing"),
        ("elsewhere:answer", "", "No module named 'elsewhere'"),
        ("elsewhere.py:answer", "", "no file"),
        ("my_agent:answer", "def (", "SyntaxError"),
    ],
)
def test_code_that_cannot_be_loaded(reviewer, suite, python, stored, spec, source, advice):
    python(source)
    assert advice in reviewer("run", suite, "--agent-python", spec, code=2).stderr
    assert stored() == []


def event(piece):
    return f"data: {json.dumps(piece)}\n\n".encode()


@pytest.mark.parametrize(
    "reply",
    [
        Reply(json=SAID),
        Reply(json=TEXT),
        Reply(json={"role": "assistant", "content": TEXT}),
        Reply(events=[bytes([byte]) for byte in TEXT.encode()], headers={"Content-Type": "text/plain"}),
        Reply(events=[event(TEXT[:9]), event(TEXT[9:]), b"data: [DONE]\n\n"]),
        Reply(events=[chunk(content=TEXT), chunk("stop")]),
    ],
)
def test_http_agents(run_one, server, reply):
    run = run_one(reply, agent=["--agent-url", f"{server.url}/talk/?team=a"])
    assert run.turns[0].model_dump(include=set(SAID)) == SAID
    body = {"messages": run.messages[:2], "conversation": run.id, "state": None}
    assert (server.requests[0].path, server.requests[0].body) == ("/v1/talk/?team=a", body)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (error(500, "KeyError: menu"), "KeyError: menu"),
        (Reply(json={"error": "no menu"}), "no menu"),
        (Reply(events=[event(TEXT)]), "ended before"),
        (Reply(events=[b"data: Hello\n\n"]), "must hold JSON"),
        (Reply(events=[TEXT.encode()], headers={"Content-Type": "text/plain"}, drop=True), "cut short"),
    ],
)
def test_http_agents_that_fail(run_one, server, reply, reason):
    run = run_one(reply, agent=["--agent-url", server.url])
    assert (run.status, len(server.requests)) == ("failed", 1)
    assert reason in run.error


def test_the_query_is_part_of_the_version_but_a_key_in_it_is_not(run_one, server, suite):
    queries = ("team=a&key=hush-one", "team=a&key=hush-two", "team=b")
    one, two, other = (run_one(Reply(json=SAID), agent=["--agent-url", f"{server.url}?{q}"]).agent for q in queries)
    assert one == two != other
    assert not any("hush" in path.read_text() for path in suite.rglob("*.jsonl"))
