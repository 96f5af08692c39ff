"""The tool calls of a conversation that is being stitched, each with its result. Their ids may be missing or reused."""

from collections import Counter, defaultdict, deque
from dataclasses import dataclass

from reviewer.basics.records import JsonObject
from reviewer.formats.readers.traces.said import Said, call_mark


@dataclass(eq=False)
class Call:
    fields: JsonObject  # with an id that no other call has
    given_id: str
    step: int
    result: Said | None = None

    @property
    def name(self) -> str:
        return str(self.fields["function"]["name"])

    def answer(self, result: Said) -> None:
        """The first result stands: a later history may have it cut short."""
        if self.result is None:
            result.message["tool_call_id"] = self.fields["id"]
            self.result = result


class CallLedger:
    def __init__(self) -> None:
        self.by_id: dict[str, Call] = {}
        self._by_given_id: dict[str, list[Call]] = defaultdict(list)
        self._alike: dict[str, list[Call]] = defaultdict(list)  # by mark
        self._not_run: list[Call] = []  # no tool's span was seen for these yet

    @property
    def waiting(self) -> list[Call]:
        return [call for call in self._not_run if call.result is None]

    def start_trace(self) -> None:
        self._not_run = self.waiting

    def add(self, fields: JsonObject, step: int) -> Call:
        call = Call(fields, fields["id"], step)
        while fields["id"] in self.by_id:
            fields["id"] += f"_{len(self.by_id) + 1}"
        self.by_id[fields["id"]] = call
        self._by_given_id[call.given_id].append(call)
        self._alike[call_mark(fields)].append(call)
        self._not_run.append(call)
        return call

    def known_in(self, history: list[Said]) -> list[list[Call | None]]:
        """For each call of each message. A history that has fewer of the same call has the latest of them."""
        marks = [list(map(call_mark, said.calls)) for said in history]
        times = Counter(mark for of_one in marks for mark in of_one)
        alike = {mark: deque(self._alike[mark][-number:]) for mark, number in times.items()}
        return [
            [
                alike[mark].popleft() if alike[mark] else self._reworded(call)
                for call, mark in zip(said.calls, of_one, strict=True)
            ]
            for said, of_one in zip(history, marks, strict=True)
        ]

    def answered_by(self, given_id: str) -> Call | None:
        """For a result that comes without its call."""
        return next(iter(self._by_given_id[given_id][::-1] if given_id else self.waiting), None)

    def run_by(self, fields: JsonObject) -> Call | None:
        """The call that a tool's span carried out. The span's name may have more words than the tool's."""
        name, mark = fields["function"]["name"], call_mark(fields)
        with_id = self._by_given_id[fields["id"]]
        open_calls = [call for call in self._not_run if call in with_id or call.name in name]

        def distance(call: Call) -> tuple[bool, ...]:
            return call not in with_id, call_mark(call.fields) != mark, call.name != name, call.result is not None

        call = min(open_calls, key=distance, default=None)
        if with_id and call not in with_id:  # a second record of a span
            return with_id[-1]
        if call:
            self._not_run.remove(call)
        return call

    def _reworded(self, fields: JsonObject) -> Call | None:
        """A call whose arguments were cut short or masked in one record is still known by its id."""
        with_id = self._by_given_id[fields["id"]]
        is_same = len(with_id) == 1 and with_id[0].name == fields["function"]["name"]
        return with_id[0] if is_same and call_mark(with_id[0].fields) != call_mark(fields) else None
