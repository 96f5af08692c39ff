"""The runs that an import would add. They wait in a temporary file, so that a large import takes little memory."""

import os
import pickle
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import IO

from reviewer.basics.errors import NotSaved
from reviewer.formats.key_removal import agent_without_keys, run_without_keys
from reviewer.formats.readers.conversations.imported_transcript import fingerprint
from reviewer.formats.readers.files.rows import BadRow, Place, shown
from reviewer.model.run import AgentVersion, Run, Turn
from reviewer.storage.run_store import RunStore


class NewRuns:
    def __init__(self, store: RunStore, waiting: IO[bytes]) -> None:
        self.agents: dict[str, AgentVersion] = {}
        self.known: set[str] = set()  # the ids of runs that were there already
        self.read_otherwise: set[str] = set()  # of those, the ones that an earlier release made less of
        self.has_json_turns = False
        self.tally: Counter[str] = Counter()  # of "failed", and of each verdict that a score suggests
        self.cases: set[tuple[str, str]] = set()
        self._store, self._waiting = store, waiting
        self._offsets: dict[str, int] = {}
        self._versions: dict[str, str] = {}  # of the runs that came without a version or a repeat number

    def __len__(self) -> int:
        return len(self._offsets)

    def __contains__(self, run_id: str) -> bool:
        return run_id in self._offsets or run_id in self._store.summaries

    def add(self, run: Run, place: Place, with_details: bool = False, plain: Run | None = None) -> bool:
        """False if the run is there already. Raises BadRow if its id is, with other content.

        `plain` is the same row as the first release would have stored it.
        """
        run = run_without_keys(run)
        if run.id in self._offsets:
            first, where = self._load(run.id)
            _compare(run, first, with_details, f"at {where.file}{f':{where.line}' if where.line else ''}")
            return False
        if run.id in self._store.summaries:
            stored = run_without_keys(self._store.load(run.id))
            if plain is None or _difference(run_without_keys(plain), stored, with_details):
                _compare(run, stored, with_details, "in the suite")
            elif _difference(run, stored, with_details=False):
                self.read_otherwise.add(run.id)
            self.known.add(run.id)
            return False
        try:
            self._offsets[run.id] = self._waiting.seek(0, os.SEEK_END)
            pickle.dump((run, place), self._waiting)
        except OSError as error:
            raise NotSaved("the folder for temporary files", error) from None
        self.has_json_turns |= any(map(_is_json, run.turns))
        self.cases.add((run.rule, run.case))
        self.tally[run.status if run.status == "failed" else run.score.verdict if run.score else ""] += 1
        return True

    def assign(self, run_ids: list[str], agent: AgentVersion, numbered: bool = False) -> None:
        if run_ids:
            self.agents[agent.version] = agent_without_keys(agent)
        if not numbered:
            self._versions.update(dict.fromkeys(run_ids, agent.version))

    def __iter__(self) -> Iterator[Run]:
        """Each takes its case's next repeat number: sharing one with a failed run would hide that as retried."""
        last = _last_repeats((r.rule, r.case, r.agent, r.repeat) for r in self._store.summaries.values())
        for run_id in self._offsets:
            run = self._load(run_id)[0]
            key = (run.rule, run.case, self._versions.get(run_id, run.agent))
            if run_id in self._versions:
                run = run.model_copy(update={"agent": key[2], "repeat": last.get(key, 0) + 1})
            last[key] = max(run.repeat, last.get(key, 0))
            yield run

    def _load(self, run_id: str) -> tuple[Run, Place]:
        self._waiting.seek(self._offsets[run_id])
        found: tuple[Run, Place] = pickle.load(self._waiting)
        return found


def _last_repeats(runs: Iterable[tuple[str, str, str, int]]) -> dict[tuple[str, str, str], int]:
    last: dict[tuple[str, str, str], int] = {}
    for rule, case, version, repeat in runs:
        last[rule, case, version] = max(repeat, last.get((rule, case, version), 0))
    return last


def _is_json(turn: Turn) -> bool:
    return any(stated is not None for stated in (turn.profile, turn.route, turn.confidence))


def _compare(run: Run, first: Run, with_details: bool, where: str) -> None:
    if difference := _difference(run, first, with_details):
        advice = 'Give this row another "id", or none.' if with_details else "A run is never changed."
        raise BadRow(f"Run {shown(run.id)} is already {where}, with {difference}. {advice}")


def _difference(run: Run, first: Run, with_details: bool) -> str | None:
    pairs: dict[str, tuple[object, object]] = {
        "other messages": (run.messages, first.messages),
        f"the rule {shown(first.rule)}": (run.rule, first.rule),
        f"the case {shown(first.case)}": (run.case, first.case),
        "another status": (run.status, first.status),
        "another score": (run.score and run.score.verdict, first.score and first.score.verdict),
        "other fields": (run.details, first.details) if with_details else (None, None),
    }
    for difference, (new, old) in pairs.items():
        if new != old and fingerprint(new) != fingerprint(old):
            return difference
    return None
