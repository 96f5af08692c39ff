"""Reads a suite folder, and finds every mistake in it at once."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from reviewer.basics.errors import BadInput, Problem
from reviewer.model.suite import Rule, Suite, SuiteSettings
from reviewer.suites.parsing.model_reader import M
from reviewer.suites.parsing.yaml_file import YamlFile, read_yaml
from reviewer.suites.suite_files import SETTINGS, inside, read_source, rule_files, settings_files, shown
from reviewer.suites.validation.declarations import Declarations
from reviewer.suites.validation.mistake import Mistake, at, quoted
from reviewer.suites.validation.rule_validation import rule_mistakes
from reviewer.suites.validation.settings_validation import settings_mistakes

# What rules are checked against. While one of these has a mistake, each rule would only repeat it.
_DECLARING_KEYS = {"profile", "tools"}

Fingerprint = dict[str, tuple[int, ...] | None]  # by path


class SuiteReading:
    """All that could be read of a folder. `unsaved` stands in for files on disk, to try an edit before it is made."""

    def __init__(self, folder: Path, unsaved: Mapping[Path, str] | None = None, is_thorough: bool = False) -> None:
        self._folder, self._unsaved, self._is_thorough = folder, unsaved or {}, is_thorough
        self.problems: list[Problem] = []
        self.settings: SuiteSettings | None = None
        self.has_sound_declarations = False  # if not, the rules were not checked against the profile and the tools
        self.own_prompt: str | None = None
        self.rules: dict[str, YamlFile[Rule]] = {}  # by the rule's id

        settings_paths = settings_files(folder) or [folder / SETTINGS[0]]
        for extra in settings_paths[1:]:
            self.problems.append(Problem(shown(extra), None, f"{SETTINGS[0]} is here too. Keep one of the two."))
        settings_file = self._read_file(settings_paths[0], SuiteSettings)
        if settings_file:
            self._take_settings(settings_file)
            if settings_file.has_newer_format:
                return  # its rules would be misjudged
        self._read_rules(settings_paths)

    def _take_settings(self, file: YamlFile[SuiteSettings]) -> None:
        if file.value is None:
            self.problems += file.problems()
            return
        self.settings = file.value
        mistakes = [*settings_mistakes(file.value), *at(("prompt_file",), self._read_prompt(file.value))]
        self.problems += file.problems(mistakes)
        faulty = [*file.unread, *(mistake.where for mistake in mistakes)]
        self.has_sound_declarations = all(where and where[0] not in _DECLARING_KEYS for where in faulty)

    def _read_prompt(self, settings: SuiteSettings) -> str | None:
        """Sets `own_prompt`, and returns what is wrong with the prompt's file, if anything."""
        if settings.prompt_file is None:
            return None
        name, path = quoted(settings.prompt_file), _prompt_path(self._folder, settings)
        if path is None:
            return f"{name} is not in the suite's folder. Copy it there, and give its name."
        try:
            # A checkout that changes line ends must not make a new agent version.
            self.own_prompt = read_source(self._folder, path).text.replace("\r\n", "\n")
        except BadInput as error:
            return f"{name}: {error.problems[0].message}"
        return None if self.own_prompt.strip() else f"{name} is empty. Write the prompt in it."

    def _read_rules(self, settings_paths: list[Path]) -> None:
        declared = Declarations(self.settings if self.has_sound_declarations else None, self._is_thorough)
        for path in dict.fromkeys([*rule_files(self._folder), *self._unsaved]):
            if path not in settings_paths and (file := self._read_file(path, Rule)):
                self._take_rule(file, declared)

    def _take_rule(self, file: YamlFile[Rule], declared: Declarations) -> None:
        mistakes: list[Mistake] = []
        if rule := file.value:
            mistakes += rule_mistakes(rule, declared)
            first = self.rules.setdefault(rule.id, file)
            if first is not file:
                message = f"Rule {quoted(rule.id)} is also in {shown(first.path)}. Change one id."
                mistakes.append(Mistake(("id",), message))
        self.problems += file.problems(mistakes)

    def _read_file(self, path: Path, model: type[M]) -> YamlFile[M] | None:
        try:
            text = self._unsaved[path] if path in self._unsaved else read_source(self._folder, path).text
        except BadInput as error:
            self.problems += error.problems
            return None
        return read_yaml(path, text, model)


def load_suite(folder: Path, is_thorough: bool = False) -> Suite:
    """`is_thorough` also refuses the mistakes that a suite can be opened with."""
    reading = SuiteReading(folder, is_thorough=is_thorough)
    if reading.problems or reading.settings is None:
        raise BadInput(reading.problems)
    rules = [file.value for file in reading.rules.values() if file.value]
    rules.sort(key=lambda rule: _natural_order(rule.id))
    return Suite(**dict(reading.settings), own_prompt=reading.own_prompt, rules=rules)


def fingerprint(folder: Path) -> Fingerprint:
    """A cheap value that differs once any file of the suite has changed."""
    paths = settings_files(folder)
    with suppress(BadInput, IndexError):
        settings = read_yaml(paths[0], read_source(folder, paths[0]).text, SuiteSettings).value
        if settings and (prompt := _prompt_path(folder, settings)):
            paths.append(prompt)
    return {str(path): _stamp(path) for path in paths + rule_files(folder)}


def _stamp(path: Path) -> tuple[int, ...] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def _prompt_path(folder: Path, settings: SuiteSettings) -> Path | None:
    if not settings.prompt_file or not settings.prompt_file.isprintable():
        return None
    path = folder / settings.prompt_file.replace("\\", "/")
    return path if inside(folder, path) else None


def _natural_order(rule_id: str) -> tuple[list[object], str]:
    """2 before 10, 1.9 before 1.10, and numbers before words."""
    parts: list[object] = []
    for place, part in enumerate(re.split("([0-9]+)", rule_id.lower())):
        if place % 2:  # a number, which may be too long for int()
            digits = part.lstrip("0")
            parts.append((len(digits), digits))
        else:
            parts.append(part)
    return parts, rule_id
