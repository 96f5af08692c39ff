"""The parts of a whole message are kept apart by a line break. The pieces of a stream are joined with nothing."""

import json

import pytest

from tests.support.server import Reply, chunk

FIRST, SECOND = "You get a refund", "Anything else?"
PARTS = [{"type": "text", "text": FIRST}, {"type": "text", "text": SECOND}]
MESSAGE = {"role": "assistant", "content": PARTS}
COMPLETED = {"type": "response.completed"}


@pytest.fixture(autouse=True)
def plain_text_suite(suite):
    (suite / "suite.yaml").write_text("name: Plain\nreplies: text\n")
    (suite / "rules/1-guests.yaml").write_text(
        "id: 1\nkind: must-not\ntext: Promise a refund.\ncases:\n"
        "  - {id: easy, turns: [It was cold.], checks: [{path: reply, lacks: refund}]}\n"
    )


@pytest.fixture
def own_agent(server):
    return ["--agent-url", server.url]


def output(*texts, **more):
    return {"type": "message", "content": [{"type": "output_text", "text": text} for text in texts], **more}


def streamed(kind, *pieces):
    deltas = [{"type": f"response.{kind}.delta", "delta": piece} for piece in pieces]
    return [*deltas, {"type": f"response.{kind}.done"}]


@pytest.mark.parametrize("answer", [MESSAGE, [MESSAGE], {"choices": [{"message": MESSAGE}]}])
def test_a_check_sees_the_last_word_of_a_part(run_one, own_agent, workspace, answer):
    run = run_one(Reply(json=answer), agent=own_agent)
    assert run.turns[0].reply == f"{FIRST}\n{SECOND}"
    workspace.refresh()
    assert workspace.suggestions.verdict(workspace.summaries[run.id], "checks") == "broken"


def test_the_parts_of_a_step_and_of_its_reasoning(run_one, own_agent):
    step = {"role": "assistant", "content": [{"type": "thinking", "thinking": PARTS}, *PARTS]}
    run = run_one(Reply(json=[step, {"role": "assistant", "content": "Bye."}]), agent=own_agent)
    assert run.messages[-2]["content"] == run.messages[-2]["reasoning"] == f"{FIRST}\n{SECOND}"


def test_pieces_of_a_stream_may_split_a_word(run_one, own_agent):
    first, second = ([{"type": "text", "text": text} for text in piece] for piece in ("re", "fund"))
    assert run_one(Reply(events=[chunk(content=first), chunk("stop", content=second)])).turns[0].reply == "refund"
    pieces = [{"role": "assistant", "content": [{"type": "text", "text": text}]} for text in ("re", "fund")]
    events = [*(f"data: {json.dumps(piece)}\n\n".encode() for piece in pieces), b"data: [DONE]\n\n"]
    assert run_one(Reply(events=events), agent=own_agent).turns[0].reply == "refund"


@pytest.mark.parametrize(
    "reply",
    [
        Reply(json={"output": [output(FIRST, SECOND)]}),
        Reply(json={"output": [output(FIRST), output(SECOND)]}),
        Reply(events=[*streamed("output_text", "You get a re", "fund"), *streamed("output_text", SECOND), COMPLETED]),
    ],
)
def test_the_parts_of_a_response(run_one, reply):
    assert run_one(reply, "--api", "responses").turns[0].reply == f"{FIRST}\n{SECOND}"


def test_the_reasoning_and_commentary_of_a_response(run_one):
    thoughts = [*streamed("reasoning_summary_text", "One"), *streamed("reasoning_summary_text", "Tw", "o")]
    messages = [output(FIRST), output(SECOND), output("Bye.", phase="final_answer")]
    run = run_one(Reply(events=[*thoughts, COMPLETED | {"response": {"output": messages}}]), "--api", "responses")
    assert run.messages[-1]["reasoning"] == f"One\nTwo\n{FIRST}\n{SECOND}"
