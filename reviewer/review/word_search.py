"""Looks a filter's words up in the search index, a little at a time."""

import sqlite3
from collections.abc import Generator
from dataclasses import replace
from time import monotonic

from reviewer.basics.errors import UserError
from reviewer.basics.records import digest
from reviewer.review.filters import Filter, Matching
from reviewer.review.found_words import FoundWords, SearchedFile
from reviewer.review.queue import Order, Queue
from reviewer.storage.index.text_index import TextIndex
from reviewer.storage.index.text_search import Answer, TextSearch
from reviewer.storage.index.text_sources import RuleCases, RunFile, Source
from reviewer.storage.stored_files import Stamp
from reviewer.workspace.workspace import Workspace

MOST_BYTES_WITHOUT_INDEX = 200_000
MOST_CASES_WITHOUT_INDEX = 1000


def needs_index(workspace: Workspace) -> bool:
    """A small suite is read in less time than it takes to open one."""
    size = sum(stamp.size for stamp in workspace.store.runs.journal.stamps().values())
    return size > MOST_BYTES_WITHOUT_INDEX or len(workspace.cases) > MOST_CASES_WITHOUT_INDEX


def text_index(workspace: Workspace) -> TextIndex:
    """One for each suite, as several can share a store."""
    return TextIndex(workspace.data, f"search-{digest(str(workspace.folder))}")


class WordSearch:
    def __init__(self, queue: Queue, index: TextIndex | None, only: Filter) -> None:
        """`queue` is the one in use. With no `index`, the filter reads each run for any words that it has."""
        self.filter = only  # once it is done, this knows where the words are
        self.is_done = False
        self._workspace, self._search = queue.workspace, TextSearch(index) if index else None
        self._queue, self._changes = queue, queue.workspace.changes()
        self._matching: Matching = {}
        self._stamps: dict[str, Stamp] = {}
        self._steps = self._all_steps()

    @property
    def percent_read(self) -> int | None:
        """Of what the index lacked. None if it lacks nothing."""
        read, left = (self._search.bytes_read, self._search.bytes_left) if self._search else (0, 0)
        return 100 * read // (read + left) if left > 0 else None

    def go_on(self, seconds: float) -> None:
        until = monotonic() + seconds
        try:
            for _ in self._steps:
                if monotonic() >= until:
                    return
        except sqlite3.DatabaseError as error:
            raise UserError(f"The search could not be finished ({error}). See that the disk has room.") from error

    def stop(self) -> None:
        """Frees what it has found."""
        self._steps.close()

    def result(self, order: Order) -> tuple[Queue, Matching | None]:
        """The filtered queue, and the cases that match, unless those must be worked out again."""
        is_ready = self._queue.order == order and not self._changes.must_start_afresh
        if is_ready and (self._matching or not self._changes.take()):
            return self._queue, self._matching
        return Queue(self._workspace, order, self.filter, self.filter.blind), None

    def _all_steps(self) -> Generator[None, None, None]:
        if self._search:
            yield from self._find_words(self._search)
        yield from self._prepare_result()
        self.is_done = True

    def _prepare_result(self) -> Generator[None, None, None]:
        """Most of a large suite may match."""
        workspace, only = self._workspace, self.filter
        self._queue, self._changes = Queue(workspace, self._queue.order, only, only.blind), workspace.changes()
        for address in self._queue.rank_in_steps():
            only.note_if_matching(workspace, address, self._matching)
            yield

    def _find_words(self, search: TextSearch) -> Generator[None, None, None]:
        workspace = self._workspace
        while self.filter.found is None:
            suite, store, runs = workspace.suite, workspace.store, len(workspace.summaries)
            has_cases, read_before = workspace.suite_stamp is not None, search.bytes_read
            answer = yield from search.steps(self._sources, self.filter.words)
            if search.bytes_read > read_before:
                workspace.refresh()  # the index has seen files that the workspace may not have
            if workspace.suite is suite and workspace.store is store:
                cases = _cases_with_every_word(answer) if has_cases and answer.is_complete else None
                self.filter = replace(self.filter, found=FoundWords(self._files(answer), cases, suite, store, runs))

    def _sources(self) -> list[Source]:
        workspace, suite_stamp = self._workspace, self._workspace.suite_stamp
        self._stamps = workspace.store.runs.journal.stamps()
        rules = [RuleCases(rule, suite_stamp) for rule in workspace.rules.values()] if suite_stamp else []
        return [*rules, *(RunFile(path, stamp) for path, stamp in self._stamps.items())]

    def _files(self, answer: Answer) -> dict[str, SearchedFile]:
        searched = {path: bookmark for path, bookmark in answer.bookmarks.items() if path in self._stamps}
        by_id = {bookmark.id: SearchedFile(self._stamps[path], bookmark.reached) for path, bookmark in searched.items()}
        for word, hits in answer.hits.items():
            for hit in hits:
                if hit.source in by_id:
                    by_id[hit.source].hits.setdefault(word, set()).add(hit.start)
        return {path: by_id[bookmark.id] for path, bookmark in searched.items()}


def _cases_with_every_word(answer: Answer) -> set[str]:
    return set.intersection(*({hit.address for hit in hits} for hits in answer.hits.values()))
