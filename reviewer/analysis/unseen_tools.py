"""Tools and arguments that checks name and that no stored run knows of.

A suite made from logs declares no tools, so only its runs can show that `not_called: refnud` is a slip.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from reviewer.basics.text import nearest
from reviewer.model.check import Check, tool_names
from reviewer.model.checking.values import steps
from reviewer.model.suite import Rule
from reviewer.model.totals.results import SuiteResult
from reviewer.workspace.contents import Contents
from reviewer.workspace.tools_in_run import tools_in_run

_LIKENESS = 0.75


class ToolName(NamedTuple):
    rule_id: str
    tools: tuple[str, ...]  # one tool, or all those of which any may have the argument
    argument: str | None = None

    @property
    def word(self) -> str:
        return self.argument or self.tools[0]


class UnseenName(NamedTuple):
    name: ToolName
    likely: str | None  # the name in the runs that was probably meant

    @property
    def is_slip(self) -> bool:
        """Letters are swapped, or one is wrong. delete_booking is like update_booking too, but it is no slip."""
        written, meant = (Counter(word.lower().replace("_", "")) for word in (self.name.word, self.likely or ""))
        return self.likely is not None and max((written - meant).total(), (meant - written).total()) <= 1


class _SeenTools:
    def __init__(self) -> None:
        self._arguments: dict[str, set[str]] = {}  # by tool

    def add(self, tool: str, arguments: list[str]) -> None:
        self._arguments.setdefault(tool, set()).update(arguments)

    def choices(self, name: ToolName) -> set[str]:
        if name.argument is None:
            return set(self._arguments)
        tools = self._arguments if "*" in name.tools else name.tools
        return {argument for tool in tools for argument in self._arguments.get(tool, ())}

    def has(self, name: ToolName) -> bool:
        return name.word in self.choices(name)

    def can_tell(self, name: ToolName) -> bool:
        """Nothing is known of the arguments of a tool that was never seen."""
        return name.argument is None or bool(self.choices(name))


def unseen_names(contents: Contents, rules: Iterable[Rule]) -> list[UnseenName]:
    """It reads runs only until every name has been seen."""
    if contents.suite.tools:
        return []  # the suite was checked against these as it was read
    names = list(dict.fromkeys(name for rule in rules for name in _names_in(rule)))
    seen = _look_for(names, contents) if names else None
    if seen is None:
        return []
    unseen = [name for name in names if not seen.has(name) and seen.can_tell(name)]
    return [UnseenName(name, nearest(name.word, seen.choices(name), _LIKENESS)) for name in unseen]


def bearing_on(contents: Contents, result: SuiteResult) -> list[UnseenName]:
    """Whoever gives the verdicts, a slip in `when` leaves runs out."""
    return unseen_names(contents, [each.rule for each in result.rules if result.by == "checks" or each.rule.when])


def _look_for(names: list[ToolName], contents: Contents) -> _SeenTools | None:
    """None if there are no runs to go by."""
    run_ids = [run.id for run in contents.summaries.values() if run.status != "failed"]
    seen = _SeenTools()
    for run_id in run_ids:
        for tool, arguments in tools_in_run(contents, run_id):
            seen.add(tool, arguments)
        names = [name for name in names if not seen.has(name)]
        if not names:
            break
    return seen if run_ids else None


def _names_in(rule: Rule) -> Iterator[ToolName]:
    for check in (*rule.when, *rule.checks, *(check for case in rule.cases for check in case.checks)):
        if check.tools:
            tools = (*check.tools, *tool_names(check.after or []))
            yield from (ToolName(rule.id, (tool,)) for tool in tools if tool != "*")
            yield from (ToolName(rule.id, check.tools, argument) for argument in _arguments_in(check))


def _arguments_in(check: Check) -> list[str]:
    part, *deeper = steps(check.path or "")
    return [*(check.with_ or {}), *(deeper[:1] if part == "arguments" else [])]
