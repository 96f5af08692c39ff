"""The formats that `import` reads, a module for each.

To add a JSON format, write a module like `tau.py` with the two functions of `JsonSource`, and put it in JSON_SOURCES.
Then name it in KNOWN_FORMATS, in the help of `reviewer import` and in docs/formats.md.
A file that is not JSON goes to `case_sheet` or `message_sheet`: see `readers/detect.py`.
"""

from collections.abc import Iterator
from typing import Any, Protocol

from reviewer.basics.errors import Problem
from reviewer.formats.readers.conversations.imported_transcript import Transcript
from reviewer.formats.readers.exported_run import ExportedRun
from reviewer.formats.readers.files.rows import Place
from reviewer.formats.readers.sources import chat_log, inspect_log, own_export, promptfoo_log, sharegpt, tau, tau2


class JsonSource(Protocol):
    """A row is a line of JSON Lines, an item of a JSON list, or else the whole JSON document."""

    def recognises(self, row: Any, /) -> bool: ...

    def read(self, place: Place, row: Any, /) -> Iterator[Transcript | ExportedRun | Problem]:
        """Each conversation in the row, or why it is bad. `attempt` makes a Problem of a BadRow."""


# The first to recognise a row reads it, so the loosest come last.
JSON_SOURCES: tuple[JsonSource, ...] = (own_export, tau, tau2, inspect_log, promptfoo_log, sharegpt, chat_log)
KNOWN_FORMATS = "chat transcripts, ShareGPT, Inspect, promptfoo, tau-bench, tau2-bench, its own jsonl, and sheets"
