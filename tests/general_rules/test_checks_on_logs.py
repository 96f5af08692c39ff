"""Each reader must hand a call's arguments and its own result on to the checks."""

import json

import pytest

from tests.imports import samples
from tests.imports.samples import agent, user

_INSPECT_MESSAGES = [
    user("Friday or Saturday?"),
    agent(
        "",
        tool_calls=[
            {"id": "a", "function": "find", "arguments": {"day": "attachment://day"}, "type": "function"},
            {"id": "b", "function": "book", "arguments": {"day": "Saturday"}, "type": "function"},
        ],
    ),
    {"role": "tool", "tool_call_id": "b", "function": "book", "content": "", "error": {"message": "full"}},
    {"role": "tool", "tool_call_id": "a", "function": "find", "content": [{"type": "text", "text": "attachment://r"}]},
    agent("Friday."),
]
_INSPECT_SAMPLE = samples.inspect_sample(messages=_INSPECT_MESSAGES, attachments={"day": "Friday", "r": '{"free": 2}'})
_INSPECT = samples.INSPECT_HEADER | {"samples": [_INSPECT_SAMPLE]}


@pytest.mark.parametrize(
    ("log", "tool", "arguments", "path", "result"),
    [
        (_INSPECT, "find", {"day": "Friday"}, "result.free", 2),
        (_INSPECT, "book", {"day": "Saturday"}, "result", "Error: full"),
        (samples.ANTHROPIC, "find_table", {"day": "Saturday"}, "result", "free"),
        (samples.SHAREGPT, "find_table", {"day": "Friday"}, "result", "free"),
        ([samples.tau_trial()], "find_table", {"day": "Friday"}, "result", "free"),
        (samples.tau2_results(), "close", {"ok": True}, "result", "closed"),
    ],
)
def test_arguments_and_results_reach_the_checks(desk, home, log, tool, arguments, path, result):
    (home / "log.json").write_text(json.dumps(log))
    desk.says("import", "log.json")
    when, check = [{"called": tool, "with": arguments}], {"each_call": tool, "with": arguments, "path": path}
    desk.rule("right", when=when, checks=[check | {"is": result}])
    desk.rule("wrong", when=when, checks=[check | {"is_not": result}])
    assert desk.tally("right", "--by", "checks") == (1, 1, 1, 0, 0)
    assert desk.tally("wrong", "--by", "checks") == (1, 1, 0, 1, 0)
