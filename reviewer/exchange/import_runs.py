"""The runs that an import would add."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, KeysView

from reviewer.exchange.import_scratch import DiskMap, Scratch
from reviewer.formats.key_removal import agent_without_keys, run_without_keys
from reviewer.formats.readers.conversations.imported_transcript import fingerprint
from reviewer.formats.readers.files.rows import BadRow, Place, shown
from reviewer.model.address import CaseAddress
from reviewer.model.run import AgentVersion, Run, Turn
from reviewer.storage.run_store import RunStore


class NewRuns:
    def __init__(self, store: RunStore, scratch: Scratch) -> None:
        self.agents: dict[str, AgentVersion] = {}
        self.known: DiskMap[None] = scratch.new_map()  # the ids of runs that were there already
        self.stored_with_less: set[str] = set()  # of those, the ones of which an earlier release stored less
        self.has_json_turns = False
        self.failed = self.messages = self.calls = 0
        self.suggested: Counter[str] = Counter()  # by the verdict that their scores suggest
        self.cases: DiskMap[None] = scratch.new_map()  # their addresses
        self._store, self._scratch = store, scratch
        self._waiting: DiskMap[tuple[Run, Place]] = scratch.new_map()
        self._versions: DiskMap[str] = scratch.new_map()  # of the runs that came without a version or a repeat number

    def __len__(self) -> int:
        return len(self._waiting)

    def __contains__(self, run_id: str) -> bool:
        return run_id in self._waiting or run_id in self._store.summaries

    @property
    def ids(self) -> KeysView[str]:
        return self._waiting.keys()

    def address_of(self, run_id: str) -> CaseAddress | None:
        """Of a run that is in the suite, or earlier in this import."""
        if run_id in self._waiting:
            return self._waiting[run_id][0].address
        return self._store.summaries[run_id].address if run_id in self._store.summaries else None

    def add(self, run: Run, place: Place, with_details: bool = False, earlier: Iterable[Run] = ()) -> bool:
        """False if the run is there already. Raises BadRow if its id is, with other content.

        `earlier` is the same row as each earlier release would have stored it.
        """
        run = run_without_keys(run)
        if run.id in self._waiting:
            first, where = self._waiting[run.id]
            line = f":{where.line}" if where.line else ""
            _require_same(run, first, with_details, f"at {where.file}{line}")
            return False
        if run.id in self._store.summaries:
            stored = run_without_keys(self._store.load(run.id))
            if all(_difference(run_without_keys(reading), stored, with_details) for reading in earlier):
                _require_same(run, stored, with_details, "in the suite")
            elif _difference(run, stored, with_details=False):
                self.stored_with_less.add(run.id)
            self.known[run.id] = None
            return False
        self._waiting[run.id] = (run, place)
        self._count(run)
        return True

    def _count(self, run: Run) -> None:
        self.has_json_turns |= any(map(_is_json, run.turns))
        self.cases[run.address] = None
        self.messages += len(run.messages)
        self.calls += sum(len(message.get("tool_calls") or ()) for message in run.messages)
        if run.status == "failed":
            self.failed += 1
        elif run.score:
            self.suggested[run.score.verdict] += 1

    def assign(self, run_ids: Collection[str], agent: AgentVersion, numbered: bool = False) -> None:
        """Says which agent made these runs. `numbered` runs already have their version and repeat number."""
        if run_ids:
            self.agents[agent.version] = agent_without_keys(agent)
        if not numbered:
            self._versions.update((run_id, agent.version) for run_id in run_ids)

    def __iter__(self) -> Iterator[Run]:
        """Each takes its case's next repeat number: sharing one with a failed run would hide that as retried."""
        last_repeat: DiskMap[int] = self._scratch.new_map()  # by agent version and case
        for stored in self._store.summaries.values():
            if stored.agent in self.agents:
                key = f"{stored.agent} {stored.address}"
                last_repeat[key] = max(stored.repeat, last_repeat.get(key, 0))
        for run, _ in self._waiting.values():
            version = self._versions.get(run.id)
            key = f"{run.agent if version is None else version} {run.address}"
            last = last_repeat.get(key, 0)
            if version is not None:
                run = run.model_copy(update={"agent": version, "repeat": last + 1})
            last_repeat[key] = max(run.repeat, last)
            yield run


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
