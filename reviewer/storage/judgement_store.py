"""What a judging model suggested."""

import json
from pathlib import Path

from reviewer.model.verdict import Judgement
from reviewer.storage.journal import Journal, LineStart, encode
from reviewer.storage.stored_files import FORMAT, Clock, require_format


class JudgementStore:
    def __init__(self, folder: Path, clock: Clock) -> None:
        self.journal = Journal(folder, self._take)
        self.taken = 0
        self._clock = clock
        self._found: dict[tuple[str, str], dict[str, tuple[int, Judgement]]] = {}

    def of(self, wording: str, output: str) -> list[Judgement]:
        """The latest from each judge, newest first."""
        by_judge = self._found.get((wording, output), {})
        return [judgement for _, judgement in sorted(by_judge.values(), key=lambda pair: (-pair[0], pair[1].judge))]

    def add(self, judgements: list[Judgement]) -> None:
        if not judgements:
            return
        records = ({"format": FORMAT, "clock": self._clock.tick(), "judgement": j.model_dump()} for j in judgements)
        self.journal.write(map(encode, records), self.journal.can_append())

    def _take(self, line: bytes, _: LineStart) -> None:
        record = json.loads(line)
        require_format(record.get("format"))
        judgement, clock = Judgement.model_validate(record["judgement"]), int(record["clock"])
        self._clock.saw(clock)
        by_judge = self._found.setdefault((judgement.wording, judgement.output), {})
        if judgement.judge not in by_judge or by_judge[judgement.judge][0] < clock:
            by_judge[judgement.judge] = (clock, judgement)
            self.taken += 1
