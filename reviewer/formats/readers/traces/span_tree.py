"""Which spans of one trace are the agent's own conversation."""

from itertools import chain
from typing import NamedTuple

from reviewer.formats.readers.conversations.digging import unquoted
from reviewer.formats.readers.traces.said import Exchange, exchange_of, marks_of
from reviewer.formats.readers.traces.span import Span

_SUMMARIES = ("(merged tools)", "(merged)")  # ADK's, of calls that have spans of their own


class Trace(NamedTuple):
    exchanges: list[Exchange]  # between the agent and its model, in order
    tools: list[Span]  # that the agent ran, in order
    aside: list[Exchange]  # of sub-agents, guardrails and the like
    reply: str  # what the trace as a whole returned, if that is plain text
    error: str  # of the trace as a whole


def sort_out(spans: list[Span]) -> Trace:
    tree = _Tree(spans)
    calls = tree.model_calls()
    depth = tree.depth_of_the_agent(calls)
    own = tree.each_once([call for call in calls if tree.tools_above(call.span) == depth])
    reply = tree.reply(own)
    main, side = _main_and_side_calls(own, reply)
    main = _with_the_question(main, tree)
    inner = tree.each_once([call for call in calls if tree.tools_above(call.span) > depth])
    return Trace(main, tree.tools(depth), inner + side, reply, tree.error())


class _Tree:
    def __init__(self, spans: list[Span]) -> None:
        self._spans = sorted(spans, key=lambda span: span.start)
        self._by_id = {span.id: span for span in spans if span.id}

    def tools_above(self, span: Span) -> int:
        return sum(outer.kind in ("tool", "helper") for outer in self._above(span))

    def model_calls(self) -> list[Exchange]:
        spans = filter(_is_model_call, self._spans)
        calls = [call for call in map(exchange_of, spans) if call.asked or call.answered or call.span.error]
        return sorted(calls, key=_order)

    def depth_of_the_agent(self, calls: list[Exchange]) -> int:
        """Under how many tools it stands. An agent may itself be served as a tool."""
        return min((self.tools_above(call.span) for call in calls), default=0)

    def tools(self, depth: int) -> list[Span]:
        tools = [span for span in self._spans if span.kind == "tool" and span.name not in _SUMMARIES]
        return [span for span in tools if self.tools_above(span) == depth]

    def error(self) -> str:
        return next((span.error for span in self._spans if span.error and not self._above(span)), "")

    def each_once(self, calls: list[Exchange]) -> list[Exchange]:
        """Two instrumentations may record a call, one inside the other or side by side. The inner one is the nearer."""
        whole = [call.span for call in calls if call.asked and call.answered]
        wrappers = set(chain.from_iterable(map(self._around, whole)))
        innermost = {span.id for span in whole} - wrappers
        kept: list[Exchange] = []
        for call in calls:
            is_covered = call.span.id in wrappers or not innermost.isdisjoint(self._around(call.span))
            if not is_covered and not _is_copy(call, kept[-1:]):
                kept.append(call)
        return kept

    def reply(self, calls: list[Exchange]) -> str:
        """From the outermost span around all the calls that has an output."""
        if not calls:
            return ""
        around_first = self._around(calls[0].span)
        around = [span for span in self._above(calls[-1].span) if span.id in around_first and not span.kind]
        return next((_plain_answer(span) for span in reversed(around) if span.output), "")

    def outermost(self) -> list[Exchange]:
        """For a trace without model calls: what its outermost spans were given and gave back."""
        told = [span for span in self._spans if _tells_a_turn(span) and not self.tools_above(span)]
        depth = min((len(self._above(span)) for span in told), default=0)
        return [exchange_of(span) for span in told if len(self._above(span)) == depth]

    def _above(self, span: Span) -> list[Span]:
        """Its parent first."""
        found: dict[str, Span] = {}
        while span.parent in self._by_id and span.parent not in found:
            span = self._by_id[span.parent]
            found[span.id] = span
        return list(found.values())

    def _around(self, span: Span) -> list[str]:
        """The ids of the spans above it, as far as the nearest tool."""
        ids = []
        for outer in self._above(span):
            if outer.kind == "tool":
                break
            ids.append(outer.id)
        return ids


def _with_the_question(calls: list[Exchange], tree: _Tree) -> list[Exchange]:
    """Where no model call has its input recorded, the spans around them may."""
    if any(call.asked for call in calls):
        return calls
    outermost = tree.outermost()
    if outermost and any(call.answered for call in calls):
        return [calls[0]._replace(asked=outermost[0].asked), *calls[1:]]
    return outermost or calls


def _is_model_call(span: Span) -> bool:
    """A span without a name is known only from the log records that name it."""
    return span.kind in ("model", "state") or bool(span.events and not span.name)


def _order(call: Exchange) -> tuple[float, int]:
    """Of two calls in the same tick of the clock, the one with more history is the later."""
    return call.span.start, len(call.asked) if call.span.start else 0


def _tells_a_turn(span: Span) -> bool:
    return not span.kind and bool(span.events or (span.input and (span.output or span.error)))


def _is_copy(call: Exchange, earlier: list[Exchange]) -> bool:
    answer = marks_of(call.answered)
    return any(answer and call.span.start < other.span.end and marks_of(other.answered) == answer for other in earlier)


def _plain_answer(span: Span) -> str:
    for said in exchange_of(span).answered[-1:]:
        text = unquoted(said.message["content"])
        if said.role == "assistant" and isinstance(text, str):
            return text
    return ""


def _main_and_side_calls(calls: list[Exchange], reply: str) -> tuple[list[Exchange], list[Exchange]]:
    """A side call, as for a title or a route, has its own system prompt, and nothing goes on from its answer."""
    prompts = _agents_prompts(calls, reply) if len(calls) > 1 else []
    main = [call for call in calls if call.system in prompts]
    last = main[-1].answered[-1:] if main else []
    if not last or last[0].calls:  # the answer to the human may be among the others
        return calls, []
    return main, [call for call in calls if call.system not in prompts]


def _agents_prompts(calls: list[Exchange], reply: str) -> list[list[str]]:
    """Of the calls that use tools, give the reply or are repeated later. Without a reply, also those with history."""
    reply_mark = f"assistant:{''.join(reply.split())}"
    used = {reply_mark, *(mark for call in calls for mark in marks_of(call.asked))}
    is_reply_seen = any(reply_mark in marks_of(call.answered) for call in calls)
    return [
        call.system
        for call in calls
        if call.uses_tools or used.intersection(marks_of(call.answered)) or (call.history and not is_reply_seen)
    ]
