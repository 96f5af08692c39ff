"""What a judging model suggested."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from reviewer.basics.records import JsonObject
from reviewer.model.verdict import Judgement
from reviewer.storage.index.shelf import Shelf
from reviewer.storage.journal import Journal, LineStart, encode
from reviewer.storage.stored_files import FORMAT, NEWEST_FORMAT, Clock, require_format

if TYPE_CHECKING:
    from reviewer.storage.index.entries import Entries


class _Stored(NamedTuple):
    clock: int
    judgement: Judgement


class JudgementStore:
    def __init__(self, folder: Path, clock: Clock, index: "Entries | None") -> None:
        self.journal = Journal(folder, self._take)
        self.taken = 0  # rises with each judgement that is new or replaces one
        self._clock = clock
        self.latest = Shelf[dict[str, _Stored]](index, "judgements")  # by wording and output, then by judge

    def of(self, wording: str, output: str) -> list[Judgement]:
        """The latest from each judge, newest first."""
        by_judge = self.latest.find(f"{wording} {output}") or {}
        newest_first = sorted(by_judge.values(), key=lambda stored: (-stored.clock, stored.judgement.judge))
        return [stored.judgement for stored in newest_first]

    def add(self, judgements: list[Judgement]) -> None:
        if not judgements:
            return
        records = map(self._record, judgements)
        self.journal.write(map(encode, records), self.journal.can_append())

    def _record(self, judgement: Judgement) -> JsonObject:
        version = FORMAT if judgement.suggestion.fits_format_1 else NEWEST_FORMAT
        return {"format": version, "clock": self._clock.tick(), "judgement": judgement.model_dump()}

    def _take(self, line: bytes, _: LineStart) -> None:
        record = json.loads(line)
        require_format(record.get("format"))
        judgement, clock = Judgement.model_validate(record["judgement"]), int(record["clock"])
        self._clock.saw(clock)
        key = f"{judgement.wording} {judgement.output}"
        by_judge = self.latest.find(key) or {}
        if judgement.judge not in by_judge or by_judge[judgement.judge].clock < clock:
            self.latest.put(key, by_judge | {judgement.judge: _Stored(clock, judgement)})
            self.taken += 1
