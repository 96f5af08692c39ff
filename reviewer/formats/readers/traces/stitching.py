"""Makes one conversation of model calls that each repeat all of the history, some of it, or none."""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from typing import Any

from reviewer.formats.readers.conversations import langchain_messages
from reviewer.formats.readers.conversations.digging import unpacked
from reviewer.formats.readers.conversations.messages import Conversation
from reviewer.formats.readers.traces.call_ledger import Call, CallLedger
from reviewer.formats.readers.traces.said import Exchange, Said, call_mark, marks_of, read_said
from reviewer.formats.readers.traces.span import Span
from reviewer.formats.readers.traces.span_tree import Trace
from reviewer.model.suite import Message
from reviewer.model.transcript import text_of


class Stitcher:
    def __init__(self) -> None:
        self.rewritten: dict[str, Message] = {}  # history that a later call words differently, by its mark
        self._steps: list[Said] = []  # without the results, which stand with their calls
        self._places: dict[str, list[int]] = defaultdict(list)  # the steps at which a mark stands
        self._ledger = CallLedger()
        self._in_view: dict[str, deque[Call]] = defaultdict(deque)  # by the ids that the span being read gives them
        self._trace_start = 0
        self._system: list[str] = []

    @property
    def is_answered(self) -> bool:
        return bool(self._steps) and self._steps[-1].role == "assistant" and not self._steps[-1].calls

    def add(self, trace: Trace) -> None:
        self._trace_start, tools = len(self._steps), deque(trace.tools)
        self._ledger.start_trace()
        for exchange in trace.exchanges:
            self._take_history(exchange)
            is_around_tools = exchange.span.kind != "model"  # then only its last message comes after them
            last = len(exchange.answered) - 1 if is_around_tools else 0
            self._append_all(exchange.answered[:last])
            while tools and (is_around_tools or tools[0].start < exchange.span.start):
                self._take_tool(tools.popleft())
            self._append_all(exchange.answered[last:])
        for tool in tools:
            self._take_tool(tool)
        self._take_reply(trace.reply)

    def conversation(self) -> Conversation:
        conversation = Conversation()
        for step in self._steps:
            results = [self._ledger.by_id[call["id"]].result for call in step.calls]
            for said in filter(None, [step, *results]):
                index = len(conversation.messages)
                conversation.messages.append(said.message)
                conversation.as_came[index] = said.as_came
                if said.leftovers:
                    conversation.leftovers[str(index)] = said.leftovers
        return conversation

    def _take_history(self, exchange: Exchange) -> None:
        """What follows the agent's last known step is new, unless it stands after that step already."""
        asked, calls = exchange.asked, self._ledger.known_in(exchange.asked)
        known = self._known_steps(asked, calls) | self._reworded_answer(asked)
        anchor = max(known, default=-1)
        seen = Counter(marks_of(self._steps[known[anchor] + 1 :] if known else self._open_steps(exchange)))
        self._in_view.clear()
        for index, said in enumerate(asked):
            if said.role == "tool":
                self._take_result(said)
            elif said.role == "system":
                self._append_once(said)
            elif index <= anchor:
                self._take_old(said, calls[index])
            elif said.role == "user" and seen[said.words_mark] > 0:
                seen[said.words_mark] -= 1
            else:
                self._append(said)
        self._in_view.clear()
        self._system = exchange.system

    def _known_steps(self, asked: list[Said], calls: Sequence[Sequence[Call | None]]) -> dict[int, int]:
        """Where the agent's messages in a history stand among the steps. A short history has the latest of those."""
        found: dict[str, list[int]] = defaultdict(list)
        known: dict[int, int] = {}
        for index, said in enumerate(asked):
            if said.role == "assistant" and said.words:
                found[said.words_mark].append(index)
        for mark, indexes in found.items():
            known.update(zip(indexes, self._places[mark][-len(indexes) :], strict=False))
        return known | {index: call.step for index, of_one in enumerate(calls) for call in of_one if call}

    def _reworded_answer(self, asked: list[Said]) -> dict[int, int]:
        """An application may change an answer before it goes into the history. The question before it tells which."""
        last = max((index for index, said in enumerate(asked) if said.role == "assistant"), default=0)
        questions = [said.words_mark for said in asked[:last] if said.role == "user"]
        if not (questions and self.is_answered) or asked[last].calls or self._places[asked[last].words_mark]:
            return {}
        return {last: len(self._steps) - 1} if self._is_latest(questions) else {}

    def _is_latest(self, questions: list[str]) -> bool:
        latest = next((step.words_mark for step in reversed(self._steps) if step.role == "user"), "")
        return questions[-1] == latest and questions.count(latest) <= len(self._places[latest])

    def _open_steps(self, exchange: Exchange) -> list[Said]:
        """The steps that a call without history may repeat. Once it is answered, the same words are said anew."""
        if self.is_answered and exchange.system == self._system:
            return []
        start = self._trace_start
        while start and self._steps[start - 1].role != "assistant":
            start -= 1
        return self._steps[start:]

    def _take_old(self, said: Said, known: Sequence[Call | None]) -> None:
        """A call that no span recorded is still one that the agent made."""
        if said.words and not self._places[said.words_mark]:
            self.rewritten[said.words_mark] = said.message
        for fields, call in zip(said.calls, known, strict=True):
            if call:
                self._in_view[fields["id"]].append(call)
                if call_mark(fields) != call_mark(call.fields):
                    self.rewritten[call_mark(fields)] = said.message
            else:
                self._append(Said({"role": "assistant", "content": None, "tool_calls": [fields]}, [], []))

    def _append_all(self, messages: list[Said]) -> None:
        for said in messages:
            if said.role == "tool":
                self._take_result(said)
            else:
                self._append(said)

    def _append_once(self, said: Said) -> None:
        if said.words and not self._places[said.words_mark]:
            self._append(said)

    def _append(self, said: Said) -> None:
        self._places[said.words_mark].append(len(self._steps))
        for fields in said.calls:
            call = self._ledger.add(fields, len(self._steps))
            self._in_view[call.given_id].append(call)
        self._steps.append(said)

    def _take_result(self, said: Said) -> None:
        given_id = said.message.get("tool_call_id", "")
        in_view = self._in_view[given_id]
        if call := in_view.popleft() if in_view else self._ledger.answered_by(given_id):
            call.answer(said)
        else:
            self._append_once(said)

    def _take_tool(self, span: Span) -> None:
        """Its span has a call's result where no later model call does, and the call itself where no model made it."""
        arguments = text_of(unpacked(span.input) or {}, parts=False)
        fields = {"id": span.call_id, "function": {"name": span.name or "unnamed tool", "arguments": arguments}}
        call = self._ledger.run_by(fields)
        is_hand_off = span.name.startswith("handoff")  # its call has another name, such as transfer_to_billing
        if call is None and not is_hand_off:
            self._append_all(read_said([{"role": "assistant", "tool_calls": [fields]}]))
            call = self._ledger.run_by(self._steps[-1].calls[0])
        if call and (span.output is not None or span.error):
            call.answer(read_said([{"role": "tool", "content": _returned(span)}])[0])

    def _take_reply(self, reply: str) -> None:
        """Code around the model may have changed its answer before the human saw it."""
        answers = "".join(step.words for step in self._steps[self._trace_start :] if step.role == "assistant")
        if "".join(reply.split()) not in answers:
            self._append_all(read_said([{"role": "assistant", "content": reply}]))


def _returned(span: Span) -> Any:
    output = unpacked(span.output)
    if langchain_messages.is_message(output):
        return langchain_messages.as_message(output)["content"]
    return f"Error: {span.error}" if output is None else span.output
