"""Which of the `when` and `checks` that a model proposes for a rule are fit to keep."""

import re
from pathlib import Path
from typing import Any, Literal

from reviewer.basics.text import as_json, one_line
from reviewer.model.check import Check, tool_names
from reviewer.model.suite import Rule, Suite, Tool
from reviewer.suites.parsing.yaml_file import read_yaml
from reviewer.suites.validation.declarations import Declarations
from reviewer.suites.validation.rule_validation import rule_mistakes

Key = Literal["when", "checks"]


class Unfit(Exception):
    """Its text says why, as `reviewer check` would."""


class CheckVetting:
    def __init__(self, suite: Suite, tools: list[Tool], policy: str) -> None:
        self._suite, self._tools, self._policy = suite, tools, policy

    def with_check(self, rule: Rule, key: Key, proposed: Any) -> Rule:
        """The rule with this added under `key`. Raises Unfit."""
        check = _read(proposed)
        if check in getattr(rule, key):
            return rule
        extended = rule.model_copy(update={key: [*getattr(rule, key), check]})
        for mistake in rule_mistakes(extended, self._declarations(extended)):
            raise Unfit(mistake.message)
        return extended

    def _declarations(self, rule: Rule) -> Declarations:
        """Where the suite declares no tools, `check` takes any name. But a made-up one would pass on every run."""
        if self._suite.tools:
            return Declarations(self._suite)
        names = {name for check in (*rule.when, *rule.checks) for name in _tools_named(check)}
        unseen = sorted(names - {tool.name for tool in self._tools} - {"*"})
        for name in unseen:
            if not re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", self._policy):
                raise Unfit(f'No tool "{one_line(name)}" is in the suite, in its runs or in the file.')
        tools = [*self._tools, *(Tool.model_construct(name=name) for name in unseen)]
        return Declarations(self._suite.model_copy(update={"tools": tools}))


def _read(proposed: Any) -> Check:
    """As a file is read, so that the same things are refused in the same words."""
    if not isinstance(proposed, dict):
        raise Unfit("It is not written as a check.")
    # A model fills the keys that it has no use for with null.
    written = {key: value for key, value in proposed.items() if value is not None or key in ("is", "is_not")}
    file = read_yaml(Path("a proposed check"), as_json(written), Check)
    if file.mistakes or file.value is None:
        raise Unfit(" ".join(mistake.message for mistake in file.mistakes[:1]))
    return file.value


def _tools_named(check: Check) -> tuple[str, ...]:
    return (*check.tools, *tool_names(check.after or []))
