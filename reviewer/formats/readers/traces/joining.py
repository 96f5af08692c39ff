"""Collects the spans of an import, and gives a transcript for each session or trace."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

from reviewer.basics.errors import Problem
from reviewer.basics.records import JsonObject, digest
from reviewer.formats.readers.conversations.digging import dig_text, unpacked
from reviewer.formats.readers.conversations.imported_transcript import Transcript
from reviewer.formats.readers.conversations.model_call import SEVERAL_CHOICES, error_in, has_several_choices
from reviewer.formats.readers.conversations.named_scores import Score, suggestion_from
from reviewer.formats.readers.conversations.offered_tools import offered_tools
from reviewer.formats.readers.conversations.tidy import Notes
from reviewer.formats.readers.files.rows import Place, attempt, filled
from reviewer.formats.readers.sources import adk_session
from reviewer.formats.readers.traces import batch_files
from reviewer.formats.readers.traces.said import Exchange, Said, exchange_of, marks_of
from reviewer.formats.readers.traces.span import NO_TIMES, Span
from reviewer.formats.readers.traces.span_store import SpanStore
from reviewer.formats.readers.traces.span_tree import Trace, sort_out
from reviewer.formats.readers.traces.stitching import Stitcher
from reviewer.model.hidden_content import is_hidden
from reviewer.model.run import LOST_PARTS, OTHER_MODEL_CALLS, Usage

_UNUSED = "Spans that add nothing to their conversation, such as HTTP requests and second records of a call"
_EMPTY = "Traces and rows that hold no conversation, and were left out"
_ASIDE = "Model calls of sub-agents, guardrails and the like, which are kept only in the run's details"
_ASIDE_CALLS = "Tool calls of sub-agents, which are not in the conversation, so a check on those tools says unsure"
_RAW = "Model calls that are cut short or in an unknown stream, and are shown as they came, without their tool calls"
_REWRITTEN = "Earlier messages that a later model call words differently, which are kept only in the run's details"
_RECOVERED = "Failed model calls that the conversation went on from"
_JOINED = "Logged calls that go on from an earlier one, and were joined to it"
_CUT = "Conversations that go on from a response which is not in the files, and so lack their start"
_ANSWERS = "Model calls with several answers, which may be choices or steps, and are shown one after another"
_DROPPED = (
    "Spans of which the tracer dropped parts, so that checks on their runs cannot pass "
    "(raise its limits on the number of attributes and events)"
)
_NOT_ASKED = "Traces that hold an answer but not what was asked, so that checks on their runs cannot pass"
_NO_SESSION = "Traces whose session id the tracer hid, and which are each a run of their own"
_NO_ANSWER = "The log holds no answer to the last model call."
_NO_MESSAGES = (
    "This was read as {}, but none of it holds the messages of a model call. "
    "Export traces with their inputs and outputs. If they have none, turn on the recording of message content."
)
_LOGGED = "logged call "  # starts the id of a trace that has none of its own


class Joiner:
    def __init__(self, store: SpanStore) -> None:
        self._store = store
        self._first: dict[str, Span] = {}  # of each kind
        self._off_scale: set[str] = set()
        self._logged = 0

    def add(self, span: Span) -> None:
        self._first.setdefault(span.kind, span)
        self._off_scale.update(score.name for score in span.scores if score.is_off_scale)
        if is_hidden(span.session):  # it would join every session that was hidden
            span.details, span.session = span.details | {"session": span.session}, ""
        if not span.trace:
            self._give_a_trace(span)
        self._store.add(span)

    def transcripts(self) -> Iterator[Transcript | Problem]:
        """The last one is held back, to carry the count of the traces that gave none."""
        if problem := batch_files.missing_half(self._first):
            yield problem
        last, empty = None, 0
        for item in chain.from_iterable(map(self._read, self._store.sessions())):
            if isinstance(item, Transcript):
                item, last = last, item
            else:
                empty += item is None
            if item:
                yield item
        if last:
            last.notes[_EMPTY] += empty
            yield last
        elif empty:
            span = next(iter(self._first.values()))
            yield Place(span.place.file).problem(_NO_MESSAGES.format(span.source))

    def _give_a_trace(self, span: Span) -> None:
        """A call goes on from the one whose id it names, or whose whole conversation it repeats."""
        self._logged += 1
        span.trace = f"{_LOGGED}{self._logged}"
        if span.scores or span.kind != "model":
            return
        call = exchange_of(span)
        previous = dig_text(unpacked(span.input), "previous_response_id")
        if previous or call.history:
            span.trace = self._store.take_up(digest(previous) if previous else _ending(call.history)) or span.trace
        if call.answered:
            self._store.leave_open(_ending(call.asked + call.answered), span.trace)
            self._store.leave_open(digest(dig_text(unpacked(span.output), "id")), span.trace)

    def _read(self, traces: Iterator[list[Span]]) -> Iterator[Transcript | Problem | None]:
        first = next(traces)
        if first[0].kind == "event":
            yield attempt(first[0].place, adk_session.transcript_of_events, first)
        elif first[0].kind not in batch_files.HALVES:
            yield attempt(first[0].place, self._transcript, chain([first], traces))
        elif not batch_files.missing_half(self._first):
            for call in batch_files.paired(first):
                yield call if isinstance(call, Problem) else attempt(call.place, self._transcript, [[call]])

    def _transcript(self, place: Place, traces: Iterable[list[Span]]) -> Transcript | None:
        session = _Session()
        for spans in traces:
            session.add(spans)
        return session.transcript(place, self._off_scale) if session.source else None


def _ending(messages: list[Said]) -> str:
    return digest(marks_of([said for said in messages if said.role != "system"]))


def _may_be_choices(call: Exchange) -> bool:
    answers = [said for said in call.answered if said.role == "assistant" and said.marks]
    return call.span.kind == "model" and len(answers) > 1 and isinstance(unpacked(call.span.output), list)


class _Session:
    """Takes a trace at a time, so that a long session's repeats of its history are never all in memory."""

    def __init__(self) -> None:
        self.source = ""  # stays empty if no trace holds a conversation
        self._stitcher = Stitcher()
        self._notes: Notes = Counter()
        self._tokens: Counter[str] = Counter()
        self._scores: list[Score] = []
        self._traces: list[str] = []
        self._aside: list[JsonObject] = []
        self._tools: dict[str, JsonObject] = {}
        self._fields: JsonObject = {}
        self._model = self._error = ""
        self._is_timed: list[bool] = []  # for each step that is put in order by its time

    def add(self, spans: list[Span]) -> None:
        trace = sort_out(spans)
        self._scores += [score for span in spans for score in span.scores]
        self._notes[_DROPPED] += sum(span.has_lost_parts for span in spans)
        if not trace.exchanges:
            self._notes[_UNUSED] += len(spans)
            return
        self._stitcher.add(trace)
        self._count(trace, spans)
        self._count_doubts(trace, spans)
        self._error = self._error_of(trace)
        self.source = self.source or trace.exchanges[0].span.source
        self._keep_details(trace, spans)

    def _keep_details(self, trace: Trace, spans: list[Span]) -> None:
        for span in spans:
            self._fields = span.details | filled({"session": span.session}) | self._fields
        for span, _, _ in trace.exchanges:
            self._model = span.model or self._model
            self._tools |= {digest(tool): tool for tool in offered_tools(span.tools)}
            self._tokens.update(filled({"input_tokens": span.input_tokens, "output_tokens": span.output_tokens}))
        for call in trace.aside:
            new = call.asked[len(call.history) :] + call.answered
            self._aside.append({"span": call.span.name, "messages": [said.message for said in new]})

    def transcript(self, place: Place, off_scale: set[str]) -> Transcript:
        rewritten = list(self._stitcher.rewritten.values())
        self._notes[_REWRITTEN] += len(rewritten)
        self._notes[NO_TIMES] += len(self._is_timed) > 1 and not all(self._is_timed)
        return Transcript(
            place=place,
            source=self.source,
            conversation=self._stitcher.conversation(),
            origin=self._traces or None,
            error=self._error or None,
            score=suggestion_from(self._scores, self._notes, off_scale),
            usage=Usage(**self._tokens),
            model=self._model,
            details={
                "tools": list(self._tools.values()),
                "traces": self._traces,
                "fields": self._fields,
                OTHER_MODEL_CALLS: self._aside,
                "rewritten_messages": rewritten,
                LOST_PARTS: True if self._notes[_DROPPED] or self._notes[_NOT_ASKED] else None,
            },
            notes=self._notes,
        )

    def _count(self, trace: Trace, spans: list[Span]) -> None:
        if not self.source and dig_text(unpacked(trace.exchanges[0].span.input), "previous_response_id"):
            self._notes[_CUT] += 1
        if spans[0].trace.startswith(_LOGGED):
            self._notes[_JOINED] += len(spans) - 1
        else:
            self._traces.append(spans[0].trace)
        self._notes[_UNUSED] += len(spans) - len(trace.exchanges) - len(trace.tools) - len(trace.aside)
        self._notes[_ASIDE] += len(trace.aside)
        self._notes[_ASIDE_CALLS] += sum(len(said.calls) for call in trace.aside for said in call.answered)
        self._notes[_RECOVERED] += bool(self._error) + sum(bool(call.span.error) for call in trace.exchanges[:-1])
        for _, asked, answered in trace.exchanges:
            self._notes[_RAW] += any(said.is_raw for said in asked + answered)

    def _count_doubts(self, trace: Trace, spans: list[Span]) -> None:
        calls = trace.exchanges
        for call in calls:
            self._notes[SEVERAL_CHOICES] += call.span.has_more_choices or has_several_choices(call.span.output)
            self._notes[_ANSWERS] += _may_be_choices(call)
        self._notes[_NO_SESSION] += any(is_hidden(dig_text(span.details, "session")) for span in spans)
        if spans[0].trace.startswith(_LOGGED):  # these calls follow each other by their history
            self._is_timed.append(bool(spans[0].start))
        else:
            self._is_timed += [bool(span.start) for span in (*(call.span for call in calls), *trace.tools)]
            self._notes[_NOT_ASKED] += any(call.answered for call in calls) and not any(call.asked for call in calls)

    def _error_of(self, trace: Trace) -> str:
        span, _, answered = trace.exchanges[-1]
        if span.error and not (trace.reply and self._stitcher.is_answered):
            return span.error
        if self._stitcher.is_answered:
            return ""
        if span.kind == "model" and not answered:
            return error_in(span.output) or trace.error or _NO_ANSWER
        return trace.error
