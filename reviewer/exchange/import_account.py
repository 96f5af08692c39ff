"""What an import says of its files: their formats, what it passed over or refused, and a first look inside."""

import textwrap
from collections.abc import Collection, Iterator

from reviewer.basics.text import count, one_line
from reviewer.exchange.import_reading import ImportReading
from reviewer.formats.readers.conversations.imported_transcript import Transcript
from reviewer.formats.readers.exported_run import ExportedRun
from reviewer.formats.readers.files.named_rows import quoted
from reviewer.formats.readers.files.rows import shown
from reviewer.formats.sheets import column_name
from reviewer.model.run import NOT_UNDERSTOOD
from reviewer.model.transcript import entries

_MOST_FILES = 3
_MOST_ENTRIES = 60
_WIDTH = 80
_LINES_OF_AN_ENTRY = 4


def what_was_read(reading: ImportReading) -> Iterator[str]:
    for name, files in reading.formats.items():
        yield f"Read {_which(files)} as {name}."
    if joined := reading.without_runs:
        yield f"Read with the other files, with no run of its own: {_which(joined)}."
    if page := reading.page_without_end:
        yield (
            f"Warning: {page} says that more pages follow, and the last page is not here. "
            "Conversations may lack messages. Import all the pages together."
        )
    yield from _passed_over(reading)


def _which(files: Collection[str]) -> str:
    return ", ".join(files) if len(files) <= _MOST_FILES else count(len(files), "file")


def why_refused(reading: ImportReading) -> Iterator[str]:
    bad_rows = reading.plan.bad_rows
    reasons = [*map(str, bad_rows + reading.refused), *_idle_flags(reading)]
    yield from reasons or [*_passed_over(reading), "No log or sheet was found there."]
    faults = {"bad row": len(bad_rows), "file": len({problem.file for problem in reading.refused})}
    mend = " and ".join(count(number, noun) for noun, number in faults.items() if number)
    yield "Nothing was imported." + (f" Mend the {mend}, or give --skip-bad." if mend and reading.can_skip else "")


def preview(reading: ImportReading) -> Iterator[str]:
    if reading.first:
        yield from _conversation(reading.first)
    elif case := next((case for cases in reading.plan.rules.cases.values() for case in cases.values()), None):
        yield f"\nThe first case, {case.id}:"
        yield from (_entry("human", str(turn)) for turn in case.turns)
    yield "\nThis was a dry run: nothing was written."


def _conversation(first: Transcript | ExportedRun) -> Iterator[str]:
    line = f":{first.place.line}" if first.place.line else ""
    yield f"\nThe first conversation, from {first.place.file}{line}:"
    run = first.run if isinstance(first, ExportedRun) else first
    said = list(entries(run.messages, run.turns))
    for entry in said[:_MOST_ENTRIES]:
        is_unknown = run.messages[entry.message].get("name") == NOT_UNDERSTOOD
        yield _entry("unknown" if is_unknown else entry.speaker, f"{entry.tool} {entry.text}")
    if len(said) > _MOST_ENTRIES:
        yield f"  and {len(said) - _MOST_ENTRIES:,} more"
    if run.error:
        yield _entry("failed", run.error)


def _idle_flags(reading: ImportReading) -> Iterator[str]:
    seen = list(reading.flags.seen)
    for flag, typed in reading.flags.unused():
        if column_name(typed) not in seen:
            columns = f" The columns are {quoted(seen)}." if seen else ""
            yield f"--{flag}-column: there is no column {shown(typed)}.{columns}"
        elif not reading.refused:
            yield f"--{flag}-column: no file with a column {shown(typed)} is read in a way that needs it. Leave it out."


def _passed_over(reading: ImportReading) -> Iterator[str]:
    by_reason: dict[str, dict[str, None]] = {}
    for name, why in reading.passed_over:
        by_reason.setdefault(why, {})[name] = None
    for why, names in by_reason.items():
        is_sentence = why.endswith(".")
        yield f"Passed over {', '.join(names)}: {why}" if is_sentence else f"Passed over ({why}): {', '.join(names)}."


def _entry(label: str, text: str) -> str:
    start = f"  {label:<10}"
    short = one_line(text, (_WIDTH - len(start)) * _LINES_OF_AN_ENTRY) or "(nothing)"
    return textwrap.fill(short, _WIDTH, initial_indent=start, subsequent_indent=" " * len(start))
