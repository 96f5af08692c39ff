"""The entries of a conversation as the transcript shows them, and how they belong together."""

import re
from collections.abc import Sequence
from itertools import islice

from reviewer.model.readable_data import readable
from reviewer.model.transcript import Entry, reply_in
from reviewer.presentation.call_gist import record_id
from reviewer.presentation.hints import Span

TOOL_NAME = (0, 0)  # the span of a match in the name of a tool
_MOST_MATCHES = 500  # in one entry


def for_reading(entry: Entry, is_reply: bool, sought: Sequence[str]) -> Entry:
    """An earlier answer in JSON gives its reply, and data is indented, unless that would lose words being sought."""
    text = reply_in(entry.text) if entry.speaker == "agent" and not is_reply else entry.text
    text = readable(text)
    if text != entry.text and any(_holds(entry.text, words) and not _holds(text, words) for words in sought):
        return entry
    return entry._replace(text=text)


def _holds(text: str, words: str) -> bool:
    return _pattern([words]).search(text) is not None


def _pattern(phrases: Sequence[str]) -> re.Pattern[str]:
    longest_first = sorted(phrases, key=len, reverse=True)
    return re.compile("|".join(r"\s+".join(map(re.escape, each.split())) for each in longest_first), re.IGNORECASE)


def find_matches(entries: Sequence[Entry], words: Sequence[str]) -> dict[int, list[Span]]:
    """By an entry's place. `words` are case-folded."""
    words = [each for each in words if each.strip()]
    if not words:
        return {}
    pattern, found = _pattern(words), {}
    for place, entry in enumerate(entries):
        spans = [TOOL_NAME] if entry.speaker == "call" and pattern.search(entry.tool) else []
        spans += _spans(pattern, entry.text)
        if spans:
            found[place] = spans
    return found


def _spans(pattern: re.Pattern[str], text: str) -> list[Span]:
    folded = text.casefold()
    spans = [match.span() for match in islice(pattern.finditer(folded), _MOST_MATCHES)]
    if not spans or len(folded) == len(text):
        return spans
    origins = [place for place, letter in enumerate(text) for _ in letter.casefold()]  # ß folds to two letters
    return [(origins[start], origins[end - 1] + 1) for start, end in spans]


def pair_results(entries: Sequence[Entry]) -> dict[int, int]:
    """The place of each call's result. One that came after more was said stands by itself, to keep the order."""
    results: dict[int, int] = {}
    waiting: list[int] = []
    for place, entry in enumerate(entries):
        if entry.speaker == "call":
            waiting.append(place)
        elif entry.speaker != "result":
            waiting = []
        elif (call := next((each for each in waiting if _answers(entry, entries[each])), None)) is not None:
            waiting.remove(call)
            results[call] = place
    return results


def earlier_results(entries: Sequence[Entry]) -> dict[int, str]:
    """By a result's place, the last one before it of the same record."""
    earlier: dict[int, str] = {}
    latest: dict[str, str] = {}
    for place, entry in enumerate(entries):
        if entry.speaker == "result" and (record := record_id(entry.text)):
            earlier[place] = latest.get(record, "")
            latest[record] = entry.text
    return earlier


def _answers(result: Entry, call: Entry) -> bool:
    if result.call_id and call.call_id:
        return result.call_id == call.call_id
    return result.tool in ("", call.tool)
