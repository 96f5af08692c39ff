"""Whether a rule refers only to the tools and profile fields that suite.yaml declares."""

from reviewer.model.suite import SuiteSettings
from reviewer.suites.validation.mistake import quoted, suggestion
from reviewer.suites.validation.path_validation import path_fault


class Declarations:
    """Without settings, as when suite.yaml has mistakes of its own, any tool and any profile field passes."""

    def __init__(self, settings: SuiteSettings | None) -> None:
        self._settings = settings
        self._path_faults: dict[str, str | None] = {}  # thousands of checks share a few paths
        self.tools = [tool.name for tool in settings.tools] if settings else []

    def path_fault(self, path: str) -> str | None:
        if path not in self._path_faults:
            self._path_faults[path] = path_fault(path, self._settings.profile_schema if self._settings else {})
        return self._path_faults[path]

    def tool_fault(self, name: str | None) -> str | None:
        if name is None or self._settings is None or name in self.tools:
            return None
        advice = suggestion(name, self.tools) or 'Declare it under "tools" in suite.yaml.'
        return f"The suite has no tool {quoted(name)}. {advice}"
