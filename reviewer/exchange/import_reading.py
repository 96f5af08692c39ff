"""Reads every file of an import into its plan, and keeps account of what each turned out to be."""

from collections.abc import Iterator

from reviewer.basics.errors import BadInput, Problem
from reviewer.exchange.import_inputs import Input, Inputs
from reviewer.exchange.import_plan import ImportPlan
from reviewer.formats.readers.conversations.imported_transcript import Transcript
from reviewer.formats.readers.detect import read_file
from reviewer.formats.readers.exported_run import ExportedRun
from reviewer.formats.readers.files.json_rows import JsonRow
from reviewer.formats.readers.files.unpacking import name_of
from reviewer.formats.readers.limits import NO_MEMORY
from reviewer.formats.readers.recognising import Item, read_rows
from reviewer.formats.readers.sheet_kinds import Found, PassedOver
from reviewer.formats.readers.sources.pages import more_pages_follow
from reviewer.formats.readers.sources.sheet_columns import ColumnFlags

_FORMAT_NAMES = {"chat": "chat transcripts", "inspect": "Inspect logs", "sharegpt": "ShareGPT"}


class ImportReading:
    def __init__(self, plan: ImportPlan, inputs: Inputs, flags: ColumnFlags) -> None:
        self.plan, self.flags = plan, flags
        self.formats: dict[str, dict[str, None]] = {}  # the files of each
        self.passed_over = list(inputs.passed_over)
        self.refused = list(inputs.problems)
        self.first: Transcript | ExportedRun | None = None
        self._pages: dict[bool | None, str] = {}  # a file for each answer of `more_pages_follow`
        self._files = {name_of(file.path): file for file in inputs.files}
        self._begun: set[str] = set()  # the files of which something may be in the plan
        self._current = ""
        self._is_at_end = False

    def read(self, skip_bad: bool) -> None:
        rows = self._json_rows()
        while not self._is_at_end:
            self._read_json(rows)
        self._pass_over_strangers(skip_bad)
        order = {name: place for place, name in enumerate(self._files)}
        for problems in (self.plan.bad_rows, self.refused):
            problems.sort(key=lambda problem: (order.get(problem.file, 0), problem.line or 0))

    def is_good(self, skip_bad: bool) -> bool:
        has_faults = self.refused or self.flags.unused() or (self.plan.bad_rows and not skip_bad)
        return self.plan.good_rows > 0 and not has_faults

    @property
    def without_runs(self) -> list[str]:
        """Files whose rows were understood, but belong to runs that are counted under another file."""
        named = {name for files in self.formats.values() for name in files} | {name for name, _ in self.passed_over}
        named |= {problem.file for problem in self.plan.bad_rows}
        return [name for name in self._files if name not in named and name in self._begun]

    @property
    def page_without_end(self) -> str | None:
        """A file which says that more pages follow, if no file holds a last page."""
        return None if False in self._pages else self._pages.get(True)

    @property
    def can_skip(self) -> bool:
        """Whether --skip-bad lets the import go ahead."""
        return self.plan.good_rows > 0 and {problem.file for problem in self.refused} <= self._strangers(skip_bad=True)

    def _read_json(self, rows: Iterator[JsonRow | Problem]) -> None:
        """After a fault the import is lost, but the other files are still read, to name their faults too."""
        try:
            for item in read_rows(rows):
                self._take(item)
        except (BadInput, MemoryError) as error:
            problems = error.problems if isinstance(error, BadInput) else [Problem(self._current, None, NO_MEMORY)]
            self.refused += problems
            if self._is_at_end:  # these are the files in which nothing was recognised
                self._begun -= {problem.file for problem in problems}
            else:
                self._current = ""

    def _json_rows(self) -> Iterator[JsonRow | Problem]:
        """One stream for all files, since a run may lie across them. What needs no joining is taken on the way."""
        for name, file in self._files.items():
            self._current = name
            try:
                yield from self._json_rows_of(name, file)
            except BadInput as error:
                self.refused += error.problems
        self._is_at_end = True

    def _json_rows_of(self, name: str, file: Input) -> Iterator[JsonRow | Problem]:
        for reading in read_file(file.path, self.flags, json_only=file.choice == "doubtful"):
            if isinstance(reading, PassedOver):
                self.passed_over.append(reading)
            elif isinstance(reading, Found):
                self._take(reading.item, reading.format)
            else:
                if isinstance(reading, JsonRow):
                    self._begun.add(name)
                    self._pages[more_pages_follow(reading.value)] = name
                yield reading
            if self._current != name:
                return

    def _take(self, item: Item | Problem, format_name: str = "") -> None:
        self.plan.take(item)
        if not isinstance(item, Problem):
            self.formats.setdefault(format_name or _format_of(item), {})[item.place.file] = None
        if self.first is None and isinstance(item, Transcript | ExportedRun):
            self.first = item

    def _pass_over_strangers(self, skip_bad: bool) -> None:
        strangers = self._strangers(skip_bad)
        reasons = {problem.file: problem.message for problem in reversed(self.refused + self.plan.bad_rows)}
        self.passed_over += [PassedOver(name, reasons[name]) for name in sorted(strangers & reasons.keys())]
        for problems in (self.refused, self.plan.bad_rows):
            problems[:] = [problem for problem in problems if problem.file not in strangers]

    def _strangers(self, skip_bad: bool) -> set[str]:
        """A file that was only found, and of which nothing is understood, need not stop the rest."""
        lenient = ("doubtful", "likely") if skip_bad else ("doubtful",)
        in_use = self._begun.union(*self.formats.values())
        return {name for name, file in self._files.items() if file.choice in lenient} - in_use


def _format_of(item: Item) -> str:
    return _FORMAT_NAMES.get(item.source, item.source) if isinstance(item, Transcript) else "reviewer's own export"
