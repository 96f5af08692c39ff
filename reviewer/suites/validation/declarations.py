"""Whether a rule refers only to the tools and profile fields that suite.yaml declares."""

from collections.abc import Sequence

from reviewer.basics.records import JsonObject
from reviewer.model.suite import SuiteSettings, Tool
from reviewer.suites.validation.mistake import quoted, suggestion
from reviewer.suites.validation.path_validation import first_unknown_step, path_fault


class Declarations:
    """Without settings, as when suite.yaml has mistakes of its own, any tool and any profile field passes.

    A case's check on a path that can never fail is a mistake only if `is_thorough`: such suites must keep opening.
    """

    def __init__(self, settings: SuiteSettings | None, is_thorough: bool = True) -> None:
        self._settings, self.is_thorough = settings, is_thorough
        self._path_faults: dict[str, str | None] = {}  # thousands of checks share a few paths
        self.tools = [tool.name for tool in settings.tools] if settings else []

    def beside(self, tools: Sequence[Tool]) -> "Declarations":
        """With a pinned case's own tools too."""
        if not tools or self._settings is None:
            return self
        more = [*self._settings.tools, *(tool for tool in tools if tool.name not in self.tools)]
        return Declarations(self._settings.model_copy(update={"tools": more}), self.is_thorough)

    def path_fault(self, path: str) -> str | None:
        if path not in self._path_faults:
            self._path_faults[path] = path_fault(path, self._settings.profile_schema if self._settings else {})
        return self._path_faults[path]

    def tool_fault(self, name: str | None) -> str | None:
        if name is None or self._settings is None or name in self.tools:
            return None
        advice = suggestion(name, self.tools) or 'Declare it under "tools" in suite.yaml.'
        return f"The suite has no tool {quoted(name)}. {advice}"

    def argument_fault(self, tools: Sequence[str], way: Sequence[str]) -> str | None:
        """It is enough that one of the tools has the argument. A tool that lists none may take any."""
        missing = [first_unknown_step(way, schema) for schema in self._parameters_of(tools)]
        if not missing or None in missing:
            return None
        deepest = max(filter(None, missing), key=lambda step: step.place).place
        choices = dict.fromkeys(name for step in missing if step and step.place == deepest for name in step.choices)
        owner = "any tool" if "*" in tools else " or ".join(tools)
        return f"{quoted('.'.join(way))} is not an argument of {owner}. {suggestion(way[deepest], choices)}".rstrip()

    def _parameters_of(self, tools: Sequence[str]) -> list[JsonObject]:
        declared = self._settings.tools if self._settings else []
        schemas = [tool.parameters for tool in declared if tool.name in tools or "*" in tools]
        return [{} if schema.get("properties") == {} else schema for schema in schemas]
