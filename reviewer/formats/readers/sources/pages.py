"""An API's page or a UI's export, such as {"data": [...]}, around rows of any other format."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from reviewer.basics.errors import Problem
from reviewer.formats.readers.conversations.digging import dig, dig_count
from reviewer.formats.readers.conversations.imported_transcript import Transcript
from reviewer.formats.readers.exported_run import ExportedRun
from reviewer.formats.readers.files.rows import Place
from reviewer.formats.readers.sources.unknown_rows import why_unknown
from reviewer.formats.readers.traces.span import Span

_HOLDERS = (
    "data",
    "items",
    "runs",
    "spans",
    "traces",
    "trace",
    "observations",
    "scores",
    "sessions",
    "threads",
    "batch",
    "post",
    "patch",
    "result",
    "results",
    "records",
    "logs",
    "history",
)
_DEEPEST = 3


class JsonSource(Protocol):
    """A row is a line of JSON Lines, an item of a JSON list, or else the whole JSON document."""

    def recognises(self, row: Any, /) -> bool: ...

    def read(self, place: Place, row: Any, /) -> Iterator[Transcript | ExportedRun | Span | Problem]:
        """Each conversation or span in the row, or why it is bad. `attempt` makes a Problem of a BadRow."""


class Pages:
    def __init__(self, sources: Sequence[JsonSource], depth: int = _DEEPEST) -> None:
        self._sources = [*sources, Pages(sources, depth - 1)] if depth > 1 else sources

    def recognises(self, row: Any) -> bool:
        return _is_empty_page(row) or any(self._source_of(held) for _, held in self._rows(row))

    def read(self, place: Place, row: Any) -> Iterator[Transcript | ExportedRun | Span | Problem]:
        if _is_empty_page(row):
            yield Span(place=place, source="an empty page")
        for part, held in self._rows(row):
            here = place.at(f"{place.part}, {part}" if place.part else part)
            if source := self._source_of(held):
                yield from source.read(here, held)
            else:
                yield here.problem(why_unknown(held))

    def _source_of(self, row: Any) -> JsonSource | None:
        return next((source for source in self._sources if source.recognises(row)), None)

    def _rows(self, page: Any) -> Iterator[tuple[str, Any]]:
        for name in _HOLDERS if isinstance(page, dict) else ():
            held = page.get(name)
            if isinstance(held, dict | list) and self._source_of(held):
                yield f'"{name}"', _oldest_first(held) if page.get("object") == "list" else held
            elif isinstance(held, list) and any(map(self._source_of, held)):
                yield from ((f'"{name}" item {number}', item) for number, item in enumerate(held, 1))


def more_pages_follow(row: Any) -> bool | None:
    """None unless this is a page that says."""
    if not isinstance(row, dict) or not isinstance(dig(row, *_HOLDERS), list):
        return None
    number, last = dig_count(row, "meta.page"), dig_count(row, "meta.total_pages")
    if number is not None and last is not None:
        return number < last
    if row.keys().isdisjoint(("has_more", "next_cursor", "cursors")):
        return None
    return bool(dig(row, "has_more", "next_cursor", "cursors.next"))


def _is_empty_page(row: Any) -> bool:
    """As the last of an API's pages may be."""
    is_page = isinstance(row, dict) and not row.keys().isdisjoint(("meta", "cursors", "next_cursor", "has_more"))
    return is_page and dig(row, *_HOLDERS) == []


def _oldest_first(items: Any) -> Any:
    """OpenAI lists a conversation's items newest first, unless it is asked otherwise."""
    if not isinstance(items, list):
        return items
    opens = [dig(item, "role") in ("system", "developer", "user") for item in (items[0], items[-1])]
    return items[::-1] if opens == [False, True] else items
