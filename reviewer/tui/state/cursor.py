"""Where the reviewer is, and the rows that they can move over."""

from typing import NamedTuple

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
            shown = matching.get(rule.id, []) if only else [case.id for case in rule.cases]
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
        return self._places.get(cursor.row) or self._places.get(Cursor(cursor.rule), 0)

    def _list_rows(self) -> None:
        self.rows = [Cursor()]
        for rule_id, case_ids in self.cases.items():
            self.rows.append(Cursor(rule_id))
            if self.is_open(rule_id):
                self.rows += [Cursor(rule_id, case_id) for case_id in case_ids]
        self._places = {row: place for place, row in enumerate(self.rows)}
