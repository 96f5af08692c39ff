"""The runs that an import would add. They wait in a temporary file, so that a large import takes little memory."""

import os
import pickle
from collections import Counter
from collections.abc import Iterable, Iterator, KeysView
from typing import IO

from reviewer.basics.errors import NotSaved
from reviewer.formats.key_removal import agent_without_keys, run_without_keys
from reviewer.formats.readers.conversations.imported_transcript import fingerprint
from reviewer.formats.readers.files.rows import BadRow, Place, shown
from reviewer.model.address import CaseAddress
from reviewer.model.run import AgentVersion, Run, Turn
from reviewer.storage.run_store import RunStore


class NewRuns:
    def __init__(self, store: RunStore, waiting: IO[bytes]) -> None:
        self.agents: dict[str, AgentVersion] = {}
        self.known: set[str] = set()  # the ids of runs that were there already
        self.stored_with_less: set[str] = set()  # of those, the ones of which an earlier release stored less
        self.has_json_turns = False
        self.failed = self.messages = self.calls = 0
        self.suggested: Counter[str] = Counter()  # by the verdict that their scores suggest
        self.cases: set[CaseAddress] = set()
        self._store, self._waiting = store, waiting
        self._offsets: dict[str, int] = {}
        self._versions: dict[str, str] = {}  # of the runs that came without a version or a repeat number

    def __len__(self) -> int:
        return len(self._offsets)

    def __contains__(self, run_id: str) -> bool:
        return run_id in self._offsets or run_id in self._store.summaries

    @property
    def ids(self) -> KeysView[str]:
        return self._offsets.keys()

    def address_of(self, run_id: str) -> CaseAddress | None:
        """Of a run that is in the suite, or earlier in this import."""
        if run_id in self._offsets:
            return self._load(run_id)[0].address
        return self._store.summaries[run_id].address if run_id in self._store.summaries else None

    def add(self, run: Run, place: Place, with_details: bool = False, earlier: Iterable[Run] = ()) -> bool:
        """False if the run is there already. Raises BadRow if its id is, with other content.

        `earlier` is the same row as each earlier release would have stored it.
        """
        run = run_without_keys(run)
        if run.id in self._offsets:
            first, where = self._load(run.id)
            line = f":{where.line}" if where.line else ""
            _require_same(run, first, with_details, f"at {where.file}{line}")
            return False
        if run.id in self._store.summaries:
            stored = run_without_keys(self._store.load(run.id))
            if all(_difference(run_without_keys(reading), stored, with_details) for reading in earlier):
                _require_same(run, stored, with_details, "in the suite")
            elif _difference(run, stored, with_details=False):
                self.stored_with_less.add(run.id)
            self.known.add(run.id)
            return False
        try:
            self._offsets[run.id] = self._waiting.seek(0, os.SEEK_END)
            pickle.dump((run, place), self._waiting)
        except OSError as error:
            raise NotSaved("the folder for temporary files", error) from None
        self._count(run)
        return True

    def _count(self, run: Run) -> None:
        self.has_json_turns |= any(map(_is_json, run.turns))
        self.cases.add(run.address)
        self.messages += len(run.messages)
        self.calls += sum(len(message.get("tool_calls") or ()) for message in run.messages)
        if run.status == "failed":
            self.failed += 1
        elif run.score:
            self.suggested[run.score.verdict] += 1

    def assign(self, run_ids: list[str], agent: AgentVersion, numbered: bool = False) -> None:
        """Says which agent made these runs. `numbered` runs already have their version and repeat number."""
        if run_ids:
            self.agents[agent.version] = agent_without_keys(agent)
        if not numbered:
            self._versions.update(dict.fromkeys(run_ids, agent.version))

    def __iter__(self) -> Iterator[Run]:
        """Each takes its case's next repeat number: sharing one with a failed run would hide that as retried."""
        last_repeat: Counter[tuple[CaseAddress, str]] = Counter()  # by case and agent version
        for stored in self._store.summaries.values():
            last_repeat[stored.address, stored.agent] = max(stored.repeat, last_repeat[stored.address, stored.agent])
        for run_id in self._offsets:
            run, _ = self._load(run_id)
            if run_id in self._versions:
                version = self._versions[run_id]
                run = run.model_copy(update={"agent": version, "repeat": last_repeat[run.address, version] + 1})
            last_repeat[run.address, run.agent] = max(run.repeat, last_repeat[run.address, run.agent])
            yield run

    def _load(self, run_id: str) -> tuple[Run, Place]:
        self._waiting.seek(self._offsets[run_id])
        run_and_place: tuple[Run, Place] = pickle.load(self._waiting)
        return run_and_place


def _is_json(turn: Turn) -> bool:
    return any(stated is not None for stated in (turn.profile, turn.route, turn.confidence))


def _require_same(run: Run, first: Run, with_details: bool, where: str) -> None:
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
