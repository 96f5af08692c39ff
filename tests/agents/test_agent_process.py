"""A Python agent runs in processes of its own, under the user's interpreter."""

import asyncio
import json
import signal
import subprocess
import sys
import venv
from pathlib import Path

import pytest
import yaml

from reviewer.agents.settings import AgentSettings
from reviewer.basics.errors import UserError
from reviewer.model.transcript import said_in_turn
from reviewer.running.talk import Talk
from reviewer.workspace.workspace import Workspace
from tests.support.app import opened
from tests.support.server import Reply

HEAD = "import asyncio, ctypes, json, os, random, re, signal, subprocess, sys, threading, time\n"
KEEPS_A_THREAD = "threading.Thread(target=threading.Event().wait, daemon=True).start()\n"  # so it cannot be copied


@pytest.fixture
def suite(home):
    def write(**cases):
        rule = {"id": 1, "kind": "may", "text": "Help.", "cases": [{"id": id, **case} for id, case in cases.items()]}
        (home / "suite/rules/1.yaml").write_text(yaml.safe_dump(rule))

    (home / "suite/rules").mkdir(parents=True)
    (home / "suite/suite.yaml").write_text("name: Shop\nsystem_prompt: none\nruns: 1\n")
    write(hello={"turns": ["Hello"]})
    return write


@pytest.fixture
def run(reviewer, suite, home, monkeypatch):
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX", "PYTHONPATH"):
        monkeypatch.delenv(name, raising=False)

    def invoke(source, *flags, code=0):
        (home / "bot.py").write_text(HEAD + source)
        return reviewer("run", "suite", "--agent-python", "bot:answer", "--more", *flags, code=code).stderr

    return invoke


def runs():
    workspace = Workspace.open(Path("suite").absolute())
    return [workspace.run(each.id) for each in sorted(workspace.summaries.values(), key=lambda each: each.clock)]


def replies():
    return [turn.reply for each in runs() for turn in each.turns]


MISHAPS = {
    "sys.exit(4)": "raised SystemExit: 4",
    "os._exit(5)": "process ended with exit status 5",
    "ctypes.string_at(0)": "process was ended by SIGSEGV",
    "input()": "raised EOFError",
    "while True: pass": "stalled",
    "re.match('(a+)+b', 'a' * 99)": "stalled",
}


@pytest.mark.parametrize(("kind", "head"), [("def", ""), ("async def", ""), ("def", KEEPS_A_THREAD)])
def test_a_mishap_costs_its_own_run_while_others_are_under_way(run, suite, kind, head):
    bad = {f"bad-{number}": {"turns": [code]} for number, code in enumerate(MISHAPS)}
    suite(**bad, **{name: {"turns": ["time.sleep(0.1)"] * 3} for name in ("a", "b", "z")})
    source = f"{head}heard = {{}}\n{kind} answer(messages, conversation):\n    exec(messages[-1]['content'])\n"
    count = "    heard[conversation] = heard.get(conversation, 0) + 1\n    return str(heard[conversation])"
    run(source + count, "--timeout", 1, code=3)
    errors = {each.case: each.error for each in runs()}
    assert [why in errors[case] for case, why in zip(bad, MISHAPS.values(), strict=True)] == [True] * len(bad), errors
    assert replies() == ["1", "2", "3"] * 3


def test_prints_reach_standard_error_and_not_the_answer(run):
    told = run(
        "print('loading')\ndef answer(m):\n os.write(1, b'[\"result\", \"raw\"]\\n')\n os.system('cat')\n return 'Hi'"
    )
    assert ("loading\n" in told, '"raw"]\n' in told, replies()) == (True, True, ["Hi"])


def test_slow_runs_go_at_once_from_one_loading_and_draw_their_own_numbers(run, home):
    wait = (
        "open(f'here-{os.getpid()}', 'w')\n while len([n for n in os.listdir() if 'here' in n]) < 4: time.sleep(0.01)"
    )
    source = f"print('loading')\ndice = random.Random()\ndef answer(m):\n {wait}\n return str(dice.random())"
    told = run(source, "--runs", 4, "--timeout", 20)
    assert (told.count("loading"), len(set(replies()))) == (1 if sys.platform == "linux" else 4, 4)


def test_runs_in_turn_share_the_module_and_it_exits_in_good_order(run, home):
    source = "import atexit\nheard = []\natexit.register(lambda: open('heard', 'w').write(str(len(heard))))\n"
    run(source + "def answer(m):\n heard.append(m)\n return str(len(heard))", "--runs", 3, "--concurrency", 1)
    assert (replies(), (home / "heard").read_text()) == (["1", "2", "3"], "3")


@pytest.mark.parametrize(
    ("change", "flags", "is_told"),
    [
        ("global seen; seen = 1", [], True),
        ("seen['calls'] += 1", [], True),
        ("seen['calls'] += 1", ["--concurrency", 1], False),
        ("pass", [], False),
    ],
)
def test_a_variable_that_runs_do_not_share_is_named(run, change, flags, is_told):
    told = run(
        f"seen = {{'calls': 0}}\ndef answer(m):\n {change}\n return time.sleep(0.2) or 'Hi'", "--runs", 2, *flags
    )
    assert told.count("changes its variable `seen`") == is_told


def test_a_thread_from_loading_still_works_in_every_process(run):
    source = (
        "from concurrent.futures import ThreadPoolExecutor\npool = ThreadPoolExecutor(1)\npool.submit(int).result()\n"
    )
    run(source + "answer = lambda m: pool.submit(time.sleep, 0.1).result() or 'Hi'", "--runs", 3, "--timeout", 20)
    assert replies() == ["Hi"] * 3


def test_an_agent_that_loads_only_once_takes_its_runs_in_turn(run):
    source = "import fcntl\nlock = open('lock', 'w')\nfcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)\n"
    told = run(source + "answer = lambda m: time.sleep(0.4) or 'Hi'", "--runs", 3)
    assert ("Fewer runs went at once" in told, replies()) == (True, ["Hi"] * 3)


def test_each_run_has_its_own_id_and_its_own_copy_of_the_state(run, suite):
    suite(sells={"state": {"stock": 5}, "turns": ["One", "Two"]})
    body = "state['stock'] -= 1\n return f\"{conversation} {state['stock']}\""
    run(f"def answer(messages, *, state, conversation):\n {body}", "--runs", 12)
    assert replies() == [f"{each.id} {left}" for each in runs() for left in (4, 3)]


def test_a_runs_own_files_are_no_part_of_the_agent(run, reviewer, home):
    body = "sqlite3.connect(f'{conversation}.db').close()\n print('Hi', file=open(conversation, 'w'))"
    run(f"import sqlite3\ndef answer(m, conversation):\n {body}\n return open(conversation).read()", "--runs", 2)
    (home / runs()[0].id).unlink()
    told = reviewer("run", "suite", "--agent-python", "bot:answer").stderr
    assert ("Nothing to run" in told, "cannot see" in told) == (True, False)


def test_a_task_that_an_exit_left_behind_does_not_speak_in_the_next_run(run, suite):
    suite(a={"turns": ["Leave"]}, b={"turns": ["Stay"]})
    source = """
async def leave(): sys.exit()
async def answer(messages):
    if messages[-1]["content"] == "Leave":
        asyncio.ensure_future(leave())
    await asyncio.sleep(0.05)
    yield messages[-1]["content"]
"""
    run(source, "--concurrency", 1, code=3)
    assert replies() == ["Stay"]


def test_a_service_gets_them_too(reviewer, suite, server):
    suite(sells={"state": [1], "turns": ["One", "Two"]})
    server.reply = lambda request: Reply(json=f"{request.body['conversation']} {request.body['state']}")
    reviewer("run", "suite", "--agent-url", server.url, "--runs", 2)
    assert replies() == [f"{each.id} [1]" for each in runs() for _ in range(2)]


@pytest.mark.parametrize(
    ("source", "reply"),
    [
        ("answer = lambda conversation: conversation[-1]['content']", "Hello"),
        ("answer = lambda state, messages: f'{state} {len(messages)}'", "None 1"),
        ("answer = lambda messages, state='its own': state", "its own"),
        ("answer = lambda m: asyncio.run(asyncio.sleep(0, 'Hi'))", "Hi"),
    ],
)
def test_arguments_keep_their_meaning(run, source, reply):
    run(source)
    assert replies() == [reply]


def says(text, **fields):
    return {"role": "assistant", "content": text, **fields}


CALL = {"id": "c1", "function": {"name": "look", "arguments": "{}"}}
RESULT = {"role": "tool", "tool_call_id": "c1", "content": "found"}


@pytest.mark.parametrize(
    ("pieces", "contents"),
    [
        ([says("No"), says("refund")], ["No", "refund"]),
        ([says("No"), "ref", "und"], ["No", "refund"]),
        (["N", "o", says("refund")], ["No", "refund"]),
        ([says("No ref"), {"content": "und"}], ["No refund"]),
        ([says("N"), says("o"), says(" ref"), says("und")], ["No refund"]),
        ([says("No re"), says("fund"), says("")], ["No refund"]),
        ([says("No", tool_calls=[CALL]), RESULT, "refund"], ["No", "found", "refund"]),
    ],
)
def test_a_generators_messages_stay_apart(run, pieces, contents):
    run(f"def answer(m): yield from {pieces!r}")
    assert [message["content"] for message in runs()[0].messages[1:]] == contents
    assert said_in_turn(runs()[0], 1) == "No refund"


def test_a_key_that_the_agent_loads_itself_is_hidden(run):
    run("os.environ['MY_KEY'] = 'made-up-secret'\ndef answer(m): raise OSError(os.environ['MY_KEY'])", code=3)
    assert "OSError: [hidden]" in runs()[0].error


def test_which_interpreter_runs_it(run, home, monkeypatch):
    source = "from importlib.util import find_spec\nanswer = lambda m: f\"{sys.prefix} {bool(find_spec('reviewer'))}\""
    for name in (".venv", "active", "named"):
        venv.create(home / name, symlinks=True)
    run(source)
    monkeypatch.setenv("VIRTUAL_ENV", str(home / "active"))
    run(source)
    run(source, "--python", "named/bin/python")
    run(source, "--python", "named")
    assert replies() == [f"{home / name} False" for name in (".venv", "active", "named", "named")]
    assert len({each.agent for each in runs()}) == 1


def test_a_package_that_only_reviewer_has(run, home):
    venv.create(home / ".venv", symlinks=True)
    source = "import yaml\nanswer = lambda m: yaml.safe_load('Hi')"
    assert "runs under reviewer's own Python" in run(source)
    assert replies() == ["Hi"]
    assert "name that with --python" in run(source, "--python", ".venv", code=2)
    assert "name that with --python" in run("def answer(m): import yaml", code=3)


@pytest.mark.parametrize(
    ("source", "flags", "why"),
    [
        ("os._exit(7)", [], "Cannot load bot: its process ended with exit status 7."),
        ("answer = 5", [], "answer in bot is of type int. --agent-python takes a function, or"),
        ("", ["--python", "nowhere/python"], "There is no Python at nowhere/python."),
        ("", ["--python", "false"], "could not run the agent. Name another Python with --python."),
    ],
)
def test_an_agent_that_cannot_start(run, source, flags, why):
    assert why in run(source, *flags, code=2)
    assert runs() == []


STUCK = """
def answer(messages):
    program = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
    with open("pids", "a") as file:
        print(os.getpid(), os.getppid(), program.pid, file=file)
    re.match("(a+)+b", "a" * 99)
"""


def stuck_processes(runs_under_way):
    pids = Path("pids").read_text().split() if Path("pids").exists() else []
    return pids if len(pids) == 3 * runs_under_way else []


def are_gone(pids):
    states = subprocess.run(["ps", "-o", "stat=", "-p", ",".join(pids)], capture_output=True, text=True).stdout
    return all(state.startswith("Z") for state in states.split())


async def until(find):
    async with asyncio.timeout(20):
        while not (found := find()):
            await asyncio.sleep(0.02)
    return found


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
async def test_no_process_outlives_the_command(suite, home, ending):
    (home / "bot.py").write_text(HEAD + STUCK)
    command = [sys.executable, "-m", "reviewer", "run", "suite", "--agent-python", "bot:answer", "--runs", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        pids = await until(lambda: stuck_processes(2))
        assert not are_gone(pids)
        process.send_signal(ending)
        assert "Traceback" not in process.communicate(timeout=20)[1]
    await until(lambda: are_gone(pids))


async def test_esc_ends_the_processes_and_the_next_r_has_the_edit(suite, home):
    (home / "bot.py").write_text(HEAD + STUCK)
    async with opened(home / "suite") as user:
        user.session.agent_settings = AgentSettings(python="bot:answer")
        await user.press("r")
        pids = await until(lambda: stuck_processes(1))
        await user.press("escape")
        await until(lambda: are_gone(pids))
        await user.sees("Stopped.")
        (home / "bot.py").write_text("answer = lambda messages: 'Mended.'")
        await user.press("r")
        await user.sees("Mended.", "transcript")


async def test_a_talk_keeps_its_memory_and_outlives_a_crash_and_an_edit(suite, home):
    suite(sells={"state": {"stock": 5}, "turns": ["One"]})
    source = "def answer(m, state, conversation):\n exec(m[-1]['content'])\n state['stock'] -= 1\n"
    (home / "bot.py").write_text(f"{HEAD}{source} return json.dumps([state['stock'], conversation, os.getpid()])")
    workspace = Workspace.open(home / "suite")
    rule = workspace.suite.rules[0]
    talk = Talk(workspace, AgentSettings(python="bot:answer"), rule, rule.cases[0], None, 0)
    await talk.say("1")
    await talk.say("2")
    with pytest.raises(UserError, match="exit status 1"):
        await talk.say("os._exit(1)")
    await talk.say("3")
    (home / "bot.py").write_text((home / "bot.py").read_text().replace("-= 1", "-= 5"))
    await talk.say("4")
    await talk.close()
    stock, ids, pids = zip(*(json.loads(turn.reply) for turn in talk.live.turns), strict=True)
    assert (stock, len(set(ids)), are_gone(map(str, pids))) == ((4, 3, 4, 0), 1, True)


@pytest.mark.parametrize("when_loaded", ["log()", ""])
def test_what_an_agent_wrote_to_a_file_that_it_keeps_open_is_saved(run, suite, home, when_loaded):
    suite(**{name: {"turns": [name]} for name in "abc"})
    source = f"import functools\nlog = functools.cache(lambda: open('calls.log', 'a'))\n{when_loaded}\n"
    run(source + "def answer(messages):\n    print(messages[-1]['content'], file=log())\n    return 'Hi'")
    assert sorted((home / "calls.log").read_text().split()) == ["a", "b", "c"]
