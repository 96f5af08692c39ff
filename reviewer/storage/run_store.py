"""Runs, and the agent versions and prompts that they refer to. docs/storage.md describes the lines."""

import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reviewer.basics.errors import UserError
from reviewer.basics.records import JsonObject, digest
from reviewer.model.run import LOST_PROMPT, AgentFiles, AgentVersion, AskedFor, Run
from reviewer.model.run_summary import RunSummary, summarise
from reviewer.model.suite import PROMPT_ROLES
from reviewer.storage.agent_versions import AgentVersions
from reviewer.storage.index.shelf import CaseShelf, Packing, Shelf, shared
from reviewer.storage.journal import Journal, LineStart, encode, trimmed
from reviewer.storage.stored_files import DAMAGE, FORMAT, NEWEST_FORMAT, Clock, Unreadable, require_format
from reviewer.storage.summary_row import CLOCK, from_row, to_row

if TYPE_CHECKING:
    from reviewer.storage.index.entries import Entries

_OPENING = b'{"format":%d,"crc":"' % FORMAT
_CHECKED_FROM = len(_OPENING) + len(b'00000000",')
_SUMMARY_FROM = _CHECKED_FROM + len(b'"summary":')
_PACKING = Packing(lambda run: (*to_row(run), run.place), lambda row: RunSummary(*shared(row)))
_CHANGED = (
    "this run was changed after it was written, so its verdicts may no longer count. "
    "Restore the file, or review the run again"
)
_TWICE = (
    "run {} is stored twice with different content, and only the older one counts. "
    "Delete the newer one's line, and import it under another id"
)


class RunStore:
    """Has a summary of every run at hand, and reads a whole run from disk when asked for it."""

    def __init__(self, folder: Path, clock: Clock, recorded: Sequence[Path], index: "Entries | None") -> None:
        self.summaries = CaseShelf[RunSummary](index, "runs", _PACKING)
        self.prompts = Shelf[LineStart](index, "prompts")
        self.versions = AgentVersions()
        self.answered: dict[str, int] = {}  # the versions that have a whole run, each with the clock of its latest
        self.recorded = list(recorded)  # folders that are only read. The journal also reads one that is added later
        self.journal = Journal(folder, self._take, self.recorded)
        self.load = lru_cache(maxsize=256)(self._load)
        self._prompt = lru_cache(maxsize=16)(self._load_prompt)
        self._clock = clock
        self._in_own_file: set[object] = set()

    def file_of(self, run_id: str) -> Path:
        return Path(self.summaries[run_id].place[0])

    def add(self, runs: Iterable[Run], agents: Iterable[AgentVersion], sync: bool = True) -> None:
        """Stores all of them or none. `agents` is read after `runs`, so an import can fill it as it goes."""
        self._write(self._lines(runs, agents), isinstance(runs, Sequence) and len(runs) == 1, sync)

    def add_unread(self, runs: Iterable[Run], agents: Iterable[AgentVersion]) -> Path:
        """As `add`, but they take no memory: the store learns of them when it next catches up. Returns their file."""
        self._in_own_file.clear()
        try:
            return self.journal.write_unread(self._lines(runs, agents))
        finally:
            self._in_own_file.clear()

    def add_asked_for(self, asked: AskedFor, agent: AgentVersion) -> None:
        line = encode({"format": NEWEST_FORMAT, "clock": self._clock.tick(), "asked_for": asked.model_dump()})
        self._write(chain(self._lines((), [agent]), [line]), may_append=True)

    def add_files(self, files: AgentFiles) -> None:
        """Stores only what is not known of the version yet."""
        hashes = set(files.hashes.items()) - self.versions.file_hashes(files.version)
        unseen = set(files.unseen) - self.versions.unseen(files.version)
        hashes = {pair for pair in hashes if pair[0] not in self.versions.unseen(files.version)}
        if hashes or unseen:
            new = AgentFiles(version=files.version, hashes=dict(sorted(hashes)), unseen=sorted(unseen))
            self._write([encode({"format": NEWEST_FORMAT, "files": new.model_dump()})], may_append=True)

    def _write(self, lines: Iterable[bytes], may_append: bool, sync: bool = True) -> None:
        append = may_append and self.journal.can_append()
        if not append:
            self._in_own_file.clear()
        try:
            self.journal.write(lines, append, sync)
        except BaseException:
            self._in_own_file.clear()
            raise

    def _lines(self, runs: Iterable[Run], agents: Iterable[AgentVersion]) -> Iterator[bytes]:
        for run in runs:
            record = run.model_dump()
            record["prompts"] = {}
            for index, message in enumerate(record["messages"]):
                if message.get("role") in PROMPT_ROLES and isinstance(text := message.get("content"), str):
                    key = record["prompts"][index] = _prompt_key(text)
                    message["content"] = None
                    if self._is_new(key):
                        yield encode({"format": FORMAT, "prompt": key, "text": text})
            rest = encode({"summary": to_row(summarise(run, self._clock.tick())), "run": record})[1:]
            yield b'%s%08x",%s' % (_OPENING, zlib.crc32(rest), rest)
        for agent in agents:
            if self._is_new((agent.version, agent.name)):
                yield encode({"format": FORMAT, "clock": self._clock.tick(), "agent": agent.model_dump()})

    def _is_new(self, key: object) -> bool:
        """Each file holds what its runs refer to, so that it can be copied alone."""
        new = key not in self._in_own_file
        self._in_own_file.add(key)
        return new

    def _take(self, line: bytes, place: LineStart) -> None:
        if line.startswith(b"%s%08x" % (_OPENING, zlib.crc32(line[_CHECKED_FROM:]))):
            try:
                return self._take_run(from_row(line[_SUMMARY_FROM : line.index(b'],"run":{') + 1]), place)
            except ValueError:
                pass  # the slow way below gives the answer or the reason
        return self._take_record(json.loads(line), place)

    def _take_record(self, record: JsonObject, place: LineStart) -> None:
        if record.get("format") == NEWEST_FORMAT:
            # Whoever made a recording asked for its agent. That must not make it the agent of those who open it.
            if not ("asked_for" in record and self.is_recorded(place)):
                self._take_version_record(record)
            return
        require_format(record.get("format"))
        if "prompt" in record:
            if digest(record["text"]) != record["prompt"]:
                raise ValueError("the prompt was changed")
            if record["prompt"] not in self.prompts:
                self.prompts.put(record["prompt"], place)
        elif "agent" in record:
            self.versions.take_agent(record["agent"], int(record["clock"]), self.is_recorded(place))
            self._clock.saw(int(record["clock"]))
        else:
            # The line was rewritten by something else, so its summary cannot be taken on trust.
            clock = int(record["summary"][CLOCK])
            summary = summarise(self._whole(record["run"]), clock)
            self._take_run(summary, place)
            if list(to_row(summary)) != record["summary"]:
                raise Unreadable(_CHANGED)

    def is_recorded(self, place: LineStart) -> bool:
        return Path(place[0]).parent in self.recorded

    def _take_version_record(self, record: JsonObject) -> None:
        if "asked_for" in record:
            self.versions.take_asked_for(record["asked_for"], int(record["clock"]))
            self._clock.saw(int(record["clock"]))
        elif "files" in record:
            self.versions.take_files(record["files"])
        else:
            raise Unreadable("written in format 2, with a kind of line that this version lacks. Upgrade reviewer")

    def _take_run(self, summary: RunSummary, place: LineStart) -> None:
        known = self.summaries.find(summary.id)
        # Two clones that import one file both store its runs. Which copy is read must not depend on file names.
        if known is None or (summary.clock, summary.output) < (known.clock, known.output):
            summary.place = place
            self.summaries.put(summary.id, summary)
            if known:
                self.load.cache_clear()
        if summary.status != "failed" and summary.clock > self.answered.get(summary.agent, 0):
            self.answered[summary.agent] = summary.clock
        self._clock.saw(summary.clock)
        if known and (known.address, known.output) != (summary.address, summary.output):
            raise Unreadable(_TWICE.format(summary.id))

    def _load(self, run_id: str) -> Run:
        place = self.summaries[run_id].place
        try:
            run = self._whole(_record_at(place)["run"])
            if run.id == run_id:
                return run
        except (OSError, *DAMAGE):
            pass
        raise UserError(f"{place[0]}: run {run_id} can no longer be read. The file has changed: open the suite again.")

    def _whole(self, record: JsonObject) -> Run:
        if "id" not in record:
            raise ValueError("the run would get a new id each time it is read")
        for index, key in record.pop("prompts", {}).items():
            record["messages"][int(index)]["content"] = self._prompt(key) if key in self.prompts else LOST_PROMPT
        return Run.model_validate(record)

    def _load_prompt(self, key: str) -> str:
        record = _record_at(self.prompts[key])
        if record["prompt"] != key:
            raise ValueError("another prompt is in its place")
        return str(record["text"])


@lru_cache(maxsize=4)
def _prompt_key(text: str) -> str:
    return digest(text)


def _record_at(place: LineStart) -> Any:
    with Path(place[0]).open("rb") as file:
        file.seek(place[1])
        return json.loads(trimmed(file.readline()))
