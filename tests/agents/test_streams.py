"""A whole answer is never lost to an odd stream, and half an answer never passes for a whole one."""

import json

import pytest

from tests.support.server import Reply, chunk, error

SAID = {"profile": {"guests": 12, "wishes": ["é"]}, "reply": "A\u2028b 😀", "route": "agent", "confidence": 0.8}
TEXT = json.dumps(SAID, ensure_ascii=False)
START, REST, STOP = chunk(content=TEXT[:30]), chunk(content=TEXT[30:]), chunk("stop")
USAGE = {"prompt_tokens": 7, "completion_tokens": 3}
COMPLETION = {"choices": [{"message": {"role": "assistant", "content": TEXT}, "finish_reason": "stop"}]}


def framed(*events, end="\n\n", lead="data: "):
    return "".join(f"{lead}{json.dumps(event, ensure_ascii=False)}{end}" for event in events).encode()


def escaped_halves():
    before, after = TEXT.split("😀")
    return [chunk(content=before + "\ud83d"), chunk(content="\ude00" + after), STOP]


def off_schema(text):
    message = "Generated JSON does not match the expected schema."
    return error(400, message, code="json_validate_failed", failed_generation=text)


WHOLE = {
    "plain JSON in answer to a stream": Reply(json=COMPLETION),
    "indented JSON under a stream's content type": Reply(events=[json.dumps(COMPLETION, indent=2).encode()]),
    "a raw line separator inside JSON": Reply(events=[framed(START, REST, STOP)]),
    "a byte at a time": Reply(events=[bytes([byte]) for byte in framed(START, REST, STOP)]),
    "CRLF": Reply(events=[framed(START, REST, STOP, end="\r\n\r\n")]),
    "no space and no last line end": Reply(events=[framed(START, REST, STOP, lead="data:").rstrip()]),
    "a byte order mark": Reply(events=[b"\xef\xbb\xbf", START, REST, STOP]),
    "an event over several lines": Reply(
        events=[
            ("".join(f"data: {line}\n" for line in json.dumps(START, indent=1).split("\n")) + "\n").encode(),
            REST,
            STOP,
        ]
    ),
    "Azure's empty choices": Reply(events=[{"choices": []}, START, {"choices": [{"index": 0}]}, REST, STOP]),
    "an empty finish reason": Reply(events=[chunk("", content=TEXT[:30]), chunk("", content=TEXT[30:]), STOP]),
    "comments and pings": Reply(events=[b": PROCESSING\n\n", START, b"event: ping\ndata: ping\n\n", REST, STOP]),
    "a surrogate pair split between chunks": Reply(events=escaped_halves()),
    "a connection that breaks after the end": Reply(events=[START, REST, STOP], drop=True),
    "a second choice": Reply(events=[START, {"choices": [{"index": 1, "delta": {"content": "x"}}]}, REST, STOP]),
    "content as parts": Reply(events=[chunk(content=[{"type": "text", "text": TEXT}]), STOP]),
    "stop in capitals": Reply(TEXT, finish="STOP"),
    "other words for stop": Reply(events=[chunk("null", content=TEXT), chunk("end_turn")]),
    "a code fence": Reply(f"```json\n{TEXT}\n```"),
    "the answer sent as reasoning": Reply(events=[chunk(reasoning_content=TEXT), STOP]),
}
HALF = {
    "no finish reason": (Reply(TEXT, finish=None), "ended before"),
    "done with no finish reason": (Reply(events=[START, REST, b"data: [DONE]\n\n"]), "ended before"),
    "the token limit": (Reply(TEXT, finish="length"), "token limit"),
    "the token limit, then stop": (Reply(events=[START, REST, chunk("length"), STOP]), "token limit"),
    "the token limit in plain JSON": (
        Reply(json={"choices": [COMPLETION["choices"][0] | {"finish_reason": "length"}]}),
        "token limit",
    ),
    "a broken connection": (Reply(events=[START], drop=True), "cut short"),
    "an end inside an event": (Reply(events=[START, b'data: {"choi']), "cut short"),
    "a damaged event": (Reply(events=[START, b'data: {"cho\n\n', REST, STOP, b"data: [DONE]\n\n"]), "damaged"),
    "an error object": (Reply(events=[START, {"error": {"message": "upstream died", "code": 502}}]), "upstream died"),
    "an error field": (Reply(events=[START, b'error: {"message": "slot lost"}\n\n']), "slot lost"),
    "an error as the finish reason": (Reply(events=[START, REST, chunk("error")]), "ended before"),
    "an error, then stop": (Reply(events=[START, REST, chunk("error"), STOP]), "ended before"),
    "a reason that nobody knows": (Reply(TEXT, finish="OTHER"), '"OTHER"'),
    "Groq's token limit": (off_schema("max completion tokens reached before generating a valid document"), "limit"),
    "endless whitespace": (Reply(events=[START, *[chunk(content="\n" * 100)] * 50, REST, STOP]), "whitespace"),
    "endless output": (Reply(events=[chunk(content="x" * 500_000)] * 9), "--max-tokens"),
    "an empty body": (Reply(events=[]), "ended before"),
    "a web page": (Reply(events=[b"<html>Sign in</html>"]), "Check the address"),
    "another protocol": (Reply(events=[{"choices": "none"}]), "not in the shape"),
}
INVALID = {
    "a refusal": (Reply(events=[chunk(refusal="I cannot."), STOP]), "refused"),
    "a content filter": (Reply(TEXT, finish="content_filter"), "content filter"),
    "a filter with its cause": (Reply(TEXT, finish="content_filter: PROHIBITED_CONTENT"), "content filter"),
    "a filter's cause alone": (Reply(TEXT, finish="SAFETY"), "content filter"),
    "a filter, then stop": (Reply(events=[START, REST, chunk("RECITATION"), STOP]), "content filter"),
    "prose": ("Certainly!", "not JSON"),
    "prose beside the turn, which nobody would see": (f"I hate them. {TEXT}", "not JSON"),
    "nothing": ("", "empty"),
    "a list": ("[1]", "not a JSON object"),
    "no reply": ({"route": "agent"}, "`reply`"),
    "an unknown route": (SAID | {"route": "human"}, '"human"'),
    "no profile": (SAID | {"profile": None}, "profile is missing"),
    "a profile against the schema": (SAID | {"profile": {"guests": "many"}}, "profile.guests"),
    "a number that JSON lacks": (TEXT.replace("12", "1e999"), "no JSON number"),
    "deep nesting": ('{"a":' * 1500 + "1" + "}" * 1500, "nested"),
}


@pytest.mark.parametrize("name", WHOLE)
def test_whole_answers(run_one, name):
    run = run_one(WHOLE[name])
    assert run.status == "complete", run.error
    assert run.turns[0].model_dump(include=set(SAID)) == SAID


@pytest.mark.parametrize("name", HALF)
def test_half_answers_fail(run_one, name):
    reply, reason = HALF[name]
    run = run_one(reply)
    assert (run.status, run.turns) == ("failed", [])
    assert reason in run.error


@pytest.mark.parametrize("name", INVALID)
def test_answers_that_are_no_turn(run_one, server, name):
    server.chunk_size = 1000
    reply, reason = INVALID[name]
    run = run_one(reply, case="1/hard")
    assert (run.status, run.turns, len(server.requests)) == ("invalid", [], 1)
    assert reason in run.error
    assert run.messages[-1]["role"] == "assistant"


REJECTED = {
    "off the schema": (off_schema('{"reply": 1}'), '{"reply": 1}', "schema"),
    "a turn that would pass here": (off_schema(TEXT), TEXT, "schema"),
    "nothing": (off_schema(""), "", "schema"),
    "inside a stream": (Reply(events=[START, off_schema(TEXT).json]), TEXT, "schema"),
    "a tool call": (error(400, "Failed", code="tool_use_failed", failed_generation=TEXT), TEXT, "tool call"),
    "Gemini's tool call": (Reply(finish="function_call_filter: MALFORMED_FUNCTION_CALL"), "", "tool call"),
}


@pytest.mark.parametrize("name", REJECTED)
def test_an_answer_that_the_server_rejected_is_invalid(run_one, server, name):
    reply, text, reason = REJECTED[name]
    run = run_one(reply)
    assert (run.status, run.details["format"], len(server.requests)) == ("invalid", "json_schema", 1)
    assert reason in run.error
    assert run.messages[-1] == {"role": "assistant", "content": text}


def test_what_came_before_a_failure_is_kept(run_one):
    assert run_one(Reply(events=[START], drop=True)).messages[-1]["content"] == TEXT[:30]


def test_repeated_usage_is_counted_once_a_call(run_one):
    events = [START | {"usage": USAGE}, REST | {"usage": USAGE}, STOP, {"choices": [], "usage": USAGE}]
    usage = run_one(Reply(events=events), case="1/hard").usage
    assert (usage.input_tokens, usage.output_tokens) == (14, 6)


@pytest.mark.parametrize(
    "thinking",
    [
        [chunk(reasoning="Hm, "), chunk(reasoning="twelve.")],
        [chunk(reasoning_content="Hm, twelve.", reasoning="Hm, twelve.")],
        [chunk(content="<thi"), chunk(content="nk>Hm, twelve.</th"), chunk(content="ink>\n")],
    ],
)
def test_reasoning_is_kept_apart_and_not_sent_back(run_one, server, thinking):
    run = run_one(Reply(events=[*thinking, START, REST, STOP]), case="1/hard")
    assert sorted(run.messages[2].values()) == ["Hm, twelve.", "assistant", TEXT]
    assert server.requests[1].messages[2] == {"role": "assistant", "content": TEXT}


def test_a_stream_left_open_after_its_end_is_whole(run_one, server):
    assert run_one(Reply(events=[START, REST, STOP, server.wait])).status == "complete"


def test_keep_alives_do_not_put_off_the_deadline(run_one, server):
    def forever():
        yield START
        while True:
            yield b": keep-alive\n\n"
            yield chunk(content="")

    server.delay = 0.01
    run = run_one(Reply(events=forever()), "--timeout", 0.2)
    assert run.status == "failed"
    assert "--timeout" in run.error


def test_a_reply_of_a_megabyte(run_one, server):
    server.chunk_size = 50_000
    assert len(run_one(SAID | {"reply": "word " * 200_000}).turns[0].reply) == 1_000_000
