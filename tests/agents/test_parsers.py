"""Properties of the parsers that read what servers and models send."""

import json
from contextlib import suppress
from itertools import pairwise

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reviewer.agents.answers.answer import Answer
from reviewer.agents.answers.partial_json import partial_object, partial_turn
from reviewer.agents.answers.turn_reader import TurnReader
from reviewer.agents.failures import Dropped, Invalid, NoAnswer, ServerError
from reviewer.agents.models import chat_api, responses_api
from reviewer.agents.own.own_answer import OwnReader
from reviewer.agents.transport.server_client import read_events
from reviewer.agents.transport.sse import EventReader
from reviewer.model.suite import Suite
from tests.support.server import chunk

quick = settings(
    derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
texts = st.text('a1 e-"\\u\n\t{}[],:`é😀\u2028', max_size=10)
scalars = st.none() | st.booleans() | st.integers(-999, 999) | st.sampled_from([1.5, -2e-30, 1e22]) | texts


def values(keys, leaves=scalars):
    return st.recursive(leaves, lambda v: st.lists(v, max_size=3) | st.dictionaries(keys, v, max_size=4), max_leaves=8)


turns = st.builds(
    lambda profile, reply: {"profile": profile, "reply": reply, "route": "agent", "confidence": 0.25},
    st.dictionaries(texts, values(texts), max_size=3),
    texts,
)
READER = TurnReader(Suite(name="Any", profile={"type": "object"}))


def cut(whole, places):
    edges = [0, *sorted(place % (len(whole) + 1) for place in places), len(whole)]
    return [whole[start:end] for start, end in pairwise(edges)]


def received(pieces, reader=chat_api.ChatReader):
    answer, events = Answer(), EventReader()
    read = reader(answer).read
    for piece in pieces:
        read_events(events.feed(piece), read)
    read_events(events.close(), read)
    return READER.read(answer.whole().message(), 0, [], answer.tokens, None)


def is_start_of(part, whole):
    if isinstance(part, dict):
        return isinstance(whole, dict) and all(is_start_of(value, whole[key]) for key, value in part.items())
    if isinstance(part, list):
        return len(part) <= len(whole) and all(map(is_start_of, part, whole))
    return part == whole and type(part) is type(whole)


places = st.lists(st.integers(0, 9999), max_size=12)


@quick
@given(turns, places, places, st.sampled_from(["\n\n", "\r\n\r\n", "\r\r"]), st.booleans())
def test_any_split_of_a_stream_gives_the_same_turn_and_no_cut_gives_another(said, tokens, packets, end, escaped):
    events = [*(chunk(content=piece) for piece in cut(json.dumps(said, ensure_ascii=False), tokens)), chunk("stop")]
    body = "".join(f"data: {json.dumps(event, ensure_ascii=escaped)}{end}" for event in events).encode()
    assert received(cut(body, packets)).model_dump(include=set(said)) == said
    with pytest.raises((NoAnswer, Dropped)):
        received([body[: sum(packets) % (len(body) - len(end))]])


@quick
@given(
    turns,
    st.booleans(),
    st.sampled_from([None, 1]),
    st.sampled_from(["{}", "```json\n{}\n```", "<think>{{</think> {}"]),
)
def test_every_prefix_shows_only_what_was_said_and_takes_nothing_back(said, escaped, indent, frame):
    text = frame.format(json.dumps(said, ensure_ascii=escaped, indent=indent))
    shown = {}
    for length in range(len(text) + 1):
        before, shown = shown, partial_turn(text[:length])
        assert said["reply"].startswith(shown.get("reply", ""))
        assert shown.get("reply", "").startswith(before.get("reply", ""))
        assert is_start_of(shown.get("profile", {}), said["profile"])
        assert is_start_of(before.get("profile", {}), shown.get("profile", {}))
    assert shown == {"profile": said["profile"], "reply": said["reply"]}


def test_partial_examples():
    assert partial_turn('{"profile": {"a": [1, 2], "years": 1') == {"profile": {"a": [1, 2]}}
    assert partial_turn('{"profile": {"years": 12, "role": "Eng') == {"profile": {"years": 12}}
    assert partial_turn('{"reply": "One\nTwo \\ud83d and') == {"reply": "One\nTwo \ufffd and"}
    assert partial_turn("Sure!") == {}
    assert partial_object('{"guests": 4, "at": "8') == {"guests": 4}


WORDS = """choices delta message content tool_calls function name arguments index usage error finish_reason logprobs
token logprob type item response output role reply refusal reasoning response.completed response.output_text.delta
response.output_item.added function_call stop"""
words = st.sampled_from(WORDS.split())
noise = st.lists(
    st.sampled_from([*'{}[]":,\\\n1e ', "data: ", "error:", "\\ud83d", "\udc00", '"reply"', "<think>", "```"])
).map("".join)


@quick
@given(st.lists(st.dictionaries(words, values(words, scalars | words), max_size=3), max_size=3), noise)
def test_nonsense_gives_only_our_own_errors(events, text):
    framed = [f"data: {json.dumps(event)}\n\n".encode() for event in [*events, chunk("stop", content=text)]]
    choices = [{"choices": [{"delta": event, "logprobs": event, "finish_reason": "stop"}]} for event in events]
    deltas = [f"data: {json.dumps(event)}\n".encode() for event in choices]
    for reader in (
        chat_api.ChatReader,
        responses_api.ResponsesReader,
        lambda answer: OwnReader(answer, plain_text=False),
    ):
        for pieces in (framed, deltas, [text.encode(errors="surrogatepass")]):
            with suppress(NoAnswer, Invalid, ServerError, Dropped):
                received(pieces, reader).model_dump_json()
    json.dumps([partial_turn(text), partial_turn('{"reply":"' + text)], ensure_ascii=False).encode()
