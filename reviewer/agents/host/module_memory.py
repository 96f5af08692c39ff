"""Notices when an agent keeps something in a module between calls, which its other processes cannot see."""

import itertools
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Collection
from types import FunctionType
from typing import Any, cast

from .project_import import project_modules

_DEPTH = 3  # as in a list in an object in a variable
_MOST_ITEMS = 20  # of each container, so that looking stays quick beside a large table


class ModuleMemory:
    def __init__(self) -> None:
        self._at_first = _variables()

    def changed_variable(self) -> str | None:
        now = _variables()
        return next((name for name, outline in self._at_first.items() if now.get(name, outline) != outline), None)


def _variables() -> dict[str, object]:
    modules = project_modules()
    return {
        name: _outline(value, set(modules), _DEPTH)
        for module in modules.values()
        for name, value in list(vars(module).items())
        if not name.startswith("__") and value is not None  # None mostly waits for a client that is made on first use
    }


def _outline(value: object, own_modules: set[str], depth: int) -> object:
    """Enough of a value to tell that it has changed. None of the agent's code is run for it."""
    kind = type(value)
    if kind in (bool, int, str):
        return value
    if kind in (float, itertools.count):
        return repr(value)
    contents = _contents(value, own_modules) if depth else ()
    return len(contents), [_outline(item, own_modules, depth - 1) for item in itertools.islice(contents, _MOST_ITEMS)]


def _contents(value: Any, own_modules: set[str]) -> Collection[object]:
    kind = type(value)
    if kind in (dict, defaultdict, Counter, OrderedDict):
        return dict.values(value)
    if kind in (list, set, deque):
        return cast(Collection[object], value)
    if (kind is FunctionType or kind.__module__ in own_modules) and kind.__dictoffset__:
        return _contents(object.__getattribute__(value, "__dict__"), own_modules)
    return ()
