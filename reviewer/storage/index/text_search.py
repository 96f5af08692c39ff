"""Brings the search index up to date, and asks it for words. It goes in short steps, and may be given up after any."""

import secrets
import zlib
from collections.abc import Callable, Generator, Iterator, Sequence
from time import monotonic
from typing import NamedTuple

from reviewer.storage.index.text_index import STEP_SECONDS, Bookmark, Hit, Overtaken, TextIndex
from reviewer.storage.index.text_sources import Record, Source, Text

_BYTES_IN_A_STEP = 60_000  # of records


class Answer(NamedTuple):
    bookmarks: dict[str, Bookmark]  # of the sources that were searched, by name
    hits: dict[str, list[Hit]]  # by word
    is_complete: bool  # if not, a source could not be read


class TextSearch:
    def __init__(self, index: TextIndex) -> None:
        self._index = index
        self.bytes_read = self.bytes_left = 0

    def steps(self, sources: Callable[[], list[Source]], words: Sequence[str]) -> Generator[None, None, Answer]:
        while True:
            try:
                return (yield from self._attempt(sources(), words))
            except Overtaken:
                yield

    def _attempt(self, sources: list[Source], words: Sequence[str]) -> Generator[None, None, Answer]:
        bookmarks = yield from self._update(sources)
        hits: dict[str, list[Hit]] = {}
        for word in words:
            hits[word] = yield from self._find(word)
        now = self._index.bookmarks()
        if any(now.get(name) != bookmark for name, bookmark in bookmarks.items()):
            raise Overtaken
        return Answer(bookmarks, hits, is_complete=len(bookmarks) == len(sources))

    def _find(self, word: str) -> Generator[None, None, list[Hit]]:
        hits, after = self._index.find(word, 0)
        while after is not None:
            yield
            more, after = self._index.find(word, after)
            hits += more
        return hits

    def _update(self, sources: list[Source]) -> Generator[None, None, dict[str, Bookmark]]:
        known = self._index.bookmarks()
        for name in known.keys() - {source.name for source in sources}:
            self._index.drop(known.pop(name))
            yield
        behind = [source for source in sources if not _is_up_to_date(source, known.get(source.name))]
        self.bytes_left = sum(_bytes_left(source, known.get(source.name)) for source in behind)
        for source in behind:
            try:
                known[source.name] = yield from self._catch_up(source, known.get(source.name))
            except OSError:
                known.pop(source.name, None)
        while self._index.sweep():
            yield
        return known

    def _catch_up(self, source: Source, before: Bookmark | None) -> Generator[None, None, Bookmark]:
        if before and before.stamp != source.stamp and not (yield from _has_only_grown(source, before)):
            self._index.drop(before)
            self.bytes_left += source.bytes_from(0) - source.bytes_from(before.reached)
            before = None
        start = before or Bookmark(secrets.randbits(63), "", 0, 0, False)
        records, after = source.records(start.reached), start._replace(stamp=source.stamp, is_whole=False)
        while not after.is_whole:
            left = source.bytes_from(after.reached)
            after, texts = _read_some(source, records, after)
            self._index.add(source.name, before, after, texts)
            read, before = left - source.bytes_from(after.reached), after
            self.bytes_read, self.bytes_left = self.bytes_read + read, self.bytes_left - read
            yield
        return after


def _is_up_to_date(source: Source, bookmark: Bookmark | None) -> bool:
    return bookmark is not None and bookmark.is_whole and bookmark.stamp == source.stamp


def _bytes_left(source: Source, bookmark: Bookmark | None) -> int:
    return source.bytes_from(bookmark.reached if bookmark else 0)


def _has_only_grown(source: Source, bookmark: Bookmark) -> Generator[None, None, bool]:
    """Whether it still starts with what was indexed."""
    reached = checksum = 0
    until = monotonic() + STEP_SECONDS
    for record in source.records(0):
        if reached >= bookmark.reached:
            break
        reached, checksum = record.end, zlib.crc32(record.data, checksum)
        if monotonic() > until:
            yield
            until = monotonic() + STEP_SECONDS
    return (reached, checksum) == (bookmark.reached, bookmark.checksum)


def _read_some(source: Source, records: Iterator[Record], bookmark: Bookmark) -> tuple[Bookmark, dict[int, Text]]:
    texts, size, reached, checksum = {}, 0, bookmark.reached, bookmark.checksum
    for record in records:
        size, reached, checksum = size + len(record.data), record.end, zlib.crc32(record.data, checksum)
        if text := source.text(record):
            texts[record.start] = text
        if size >= _BYTES_IN_A_STEP:
            break
    return bookmark._replace(reached=reached, checksum=checksum, is_whole=size < _BYTES_IN_A_STEP), texts
