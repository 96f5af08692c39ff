"""What the search index is made from: each file of runs, and each rule's cases. Both are read as a row of records."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from reviewer.model.address import CaseAddress
from reviewer.model.run import Run
from reviewer.model.searched_text import case_text, run_text
from reviewer.model.suite import Rule
from reviewer.storage.index.text_bytes import as_bytes, as_text
from reviewer.storage.journal import trimmed
from reviewer.storage.stored_files import DAMAGE, Stamp

_BYTES_IN_A_CASE = 1000  # roughly, to weigh cases against runs in the progress


class Record(NamedTuple):
    start: int  # an offset in a file, or a place among a rule's cases
    end: int
    data: bytes


class Text(NamedTuple):
    address: CaseAddress
    words: str


class RunFile:
    def __init__(self, path: str, stamp: Stamp) -> None:
        self.name, self.stamp, self._size = path, str(tuple(stamp)), stamp.size

    def bytes_from(self, start: int) -> int:
        return max(self._size - start, 0)

    def records(self, start: int) -> Iterator[Record]:
        with Path(self.name).open("rb") as file:
            file.seek(start)
            for line in file:
                record = Record(start, start + len(line), line)
                if not line.endswith(b"\n") and self.text(record) is None:
                    return  # its writer may still be at work
                yield record
                start = record.end

    def text(self, record: Record) -> Text | None:
        """None for a line that is no run. The store reports those that are damaged."""
        try:
            fields = json.loads(trimmed(record.data))["run"]
            fields.pop("prompts", None)  # they are not searched
            run = Run.model_validate(fields)
            return Text(run.address, run_text(run))
        except DAMAGE:
            return None


class RuleCases:
    def __init__(self, rule: Rule, suite_stamp: str) -> None:
        self.name, self.stamp, self._rule = f"rule {rule.id}", suite_stamp, rule

    def bytes_from(self, start: int) -> int:
        return max(len(self._rule.cases) - start, 0) * _BYTES_IN_A_CASE

    def records(self, start: int) -> Iterator[Record]:
        for place in range(start, len(self._rule.cases)):
            yield Record(place, place + 1, as_bytes(case_text(self._rule, self._rule.cases[place])))

    def text(self, record: Record) -> Text:
        return Text(CaseAddress.of(self._rule.id, self._rule.cases[record.start].id), as_text(record.data))


Source = RunFile | RuleCases
