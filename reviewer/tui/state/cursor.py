"""Where the reviewer is, and the rows that they can move over."""

from bisect import bisect_right
from contextlib import suppress
from typing import NamedTuple

from reviewer.basics.lazy_list import LazyList
from reviewer.model.address import CaseAddress
from reviewer.model.live_run import LiveRun
from reviewer.model.run import Run
from reviewer.model.run_summary import RunSummary
from reviewer.review.filters import Filter, Matching
from reviewer.workspace.workspace import Workspace

AnyRun = RunSummary | LiveRun

_SMALL = 40  # a suite with no more rows than this starts with every rule open


class Cursor(NamedTuple):
    """With no rule it is on the top line, and with no case on a rule."""

    rule: str | None = None
    case: str | None = None
    run: str | LiveRun | None = None  # a stored run's id, or one that is arriving

    @property
    def row(self) -> "Cursor":
        return Cursor(self.rule, self.case)

    @property
    def address(self) -> CaseAddress:
        return CaseAddress.of(self.rule or "", self.case or "")

    @classmethod
    def on_case(cls, address: CaseAddress) -> "Cursor":
        return cls(address.rule, address.case)

    @classmethod
    def on_run(cls, run: AnyRun | Run) -> "Cursor":
        return cls(run.rule, run.case, run if isinstance(run, LiveRun) else run.id)


class Outline:
    """The rows of the tree. A filter is applied when it is set, so that no row vanishes under the cursor."""

    def __init__(self, workspace: Workspace, only: Filter) -> None:
        self._workspace = workspace
        small = len(workspace.rules) + len(workspace.cases) <= _SMALL
        self._opened = set(workspace.rules) if small else set()
        self._visited: str | None = None  # open only while the cursor is in it
        self.rebuild(only)

    def rebuild(self, only: Filter, matching: Matching | None = None) -> None:
        """`matching` spares finding out again what the filter matches."""
        workspace = self._workspace
        self.suite = workspace.suite
        self.cases: dict[str, list[str]] = {}
        if matching is None:
            matching = {}
            for address in only.cases(workspace) if only else ():
                only.note_if_matching(workspace, address, matching)
        # General rules first, or the cases of imported logs would bury them.
        for rule in sorted(workspace.rules.values(), key=lambda rule: rule.applies_to != "all"):
            shown = matching.get(rule.id, []) if only else rule.case_ids
            if shown or not only or rule.id == only.swept(workspace):
                self.cases[rule.id] = shown
        self._list_rows()

    def is_open(self, rule_id: str) -> bool:
        return rule_id in self._opened or rule_id == self._visited

    def toggle(self, rule_id: str) -> None:
        if self.is_open(rule_id):
            self._opened.discard(rule_id)
            self._visited = None
        else:
            self._opened.add(rule_id)
        self._list_rows()

    def visit(self, cursor: Cursor) -> None:
        """Opens the rule of the case under the cursor, until another closed rule is visited."""
        if cursor.case is not None and cursor.rule is not None and not self.is_open(cursor.rule):
            self._visited = cursor.rule
            self._list_rows()

    def place(self, cursor: Cursor) -> int:
        """The number of its row or, if that is not shown, of its rule's."""
        if cursor.rule not in self._places:
            return 0
        if cursor.case is not None and self.is_open(cursor.rule):
            with suppress(ValueError):
                return self._places[cursor.rule] + 1 + self.cases[cursor.rule].index(cursor.case)
        return self._places[cursor.rule]

    def shows(self, cursor: Cursor) -> bool:
        return self.rows[self.place(cursor)] == cursor.row

    def _list_rows(self) -> None:
        """A rule can have a hundred thousand cases, so a row is made only when it is asked for."""
        self._places: dict[str, int] = {}  # of the rules' own rows
        length = 1
        for rule_id, case_ids in self.cases.items():
            self._places[rule_id] = length
            length += 1 + len(case_ids) * self.is_open(rule_id)
        self._rule_rows = [(place, rule_id) for rule_id, place in self._places.items()]
        self.rows = LazyList(length, self._row_at)

    def _row_at(self, place: int) -> Cursor:
        if place == 0:
            return Cursor()
        start, rule_id = self._rule_rows[bisect_right(self._rule_rows, place, key=lambda row: row[0]) - 1]
        return Cursor(rule_id, self.cases[rule_id][place - start - 1] if place > start else None)
