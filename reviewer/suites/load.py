"""Reads a suite folder, and finds every mistake in it at once."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from reviewer.basics.errors import BadInput, Problem
from reviewer.model.suite import Rule, Suite, SuiteSettings
from reviewer.suites.parsing.binding import M
from reviewer.suites.parsing.yaml_file import Document, read_document
from reviewer.suites.suite_files import SETTINGS, inside, read_source, rule_files, settings_files, shown
from reviewer.suites.validation.mistake_wording import Mistake, quoted
from reviewer.suites.validation.mistakes import RuleChecker, settings_mistakes

# What rules are checked against. While one of these has a mistake, each rule would only repeat it.
_FOUNDATIONS = {"profile", "tools"}


@dataclass
class Reading:
    """All that could be read of a folder. `unsaved` stands in for files on disk, to try an edit before it is made."""

    folder: Path
    unsaved: Mapping[Path, str] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    settings: SuiteSettings | None = None
    sound: bool = False  # whether the rules could be checked against the settings
    own_prompt: str | None = None
    rules: dict[str, Document[Rule]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        paths = settings_files(self.folder) or [self.folder / SETTINGS[0]]
        for extra in paths[1:]:
            self.problems.append(Problem(shown(extra), None, f"{SETTINGS[0]} is here too. Keep one of the two."))
        if document := self._document(paths[0], SuiteSettings):
            self.settings = document.value
            found = [*settings_mistakes(self.settings), *self._read_prompt(self.settings)] if self.settings else []
            self.problems += document.problems(found)
            if document.value is None and ("format",) in document.unread:
                return  # a newer format's rules would be misjudged
            faulty = [*document.unread, *(where for where, _ in found)]
            self.sound = self.settings is not None and all(w and w[0] not in _FOUNDATIONS for w in faulty)
        checker = RuleChecker(self.settings if self.sound else None)
        for path in dict.fromkeys([*rule_files(self.folder), *self.unsaved]):
            if path not in paths:
                self._read_rule(path, checker)

    def _read_rule(self, path: Path, checker: RuleChecker) -> None:
        if (document := self._document(path, Rule)) is None:
            return
        found: list[Mistake] = []
        if rule := document.value:
            found += checker.mistakes(rule)
            if (first := self.rules.setdefault(rule.id, document)) is not document:
                found.append((("id",), f"Rule {quoted(rule.id)} is also in {shown(first.path)}. Change one id."))
        self.problems += document.problems(found)

    def _read_prompt(self, settings: SuiteSettings) -> list[Mistake]:
        if settings.prompt_file is None:
            return []
        name = quoted(settings.prompt_file)
        if (path := _prompt_path(self.folder, settings)) is None:
            return [(("prompt_file",), f"{name} is not in the suite's folder. Copy it there, and give its name.")]
        try:
            # A checkout that changes line ends must not make a new agent version.
            self.own_prompt = read_source(self.folder, path).text.replace("\r\n", "\n")
        except BadInput as error:
            return [(("prompt_file",), f"{name}: {error.problems[0].message}")]
        return [] if self.own_prompt.strip() else [(("prompt_file",), f"{name} is empty. Write the prompt in it.")]

    def _document(self, path: Path, model: type[M]) -> Document[M] | None:
        try:
            text = self.unsaved[path] if path in self.unsaved else read_source(self.folder, path).text
        except BadInput as error:
            self.problems += error.problems
            return None
        return read_document(path, text, model)


def load_suite(folder: Path) -> Suite:
    reading = Reading(folder)
    if reading.problems or reading.settings is None:
        raise BadInput(reading.problems)
    rules = [rule for rule_id in sorted(reading.rules, key=_order) if (rule := reading.rules[rule_id].value)]
    return Suite(**dict(reading.settings), own_prompt=reading.own_prompt, rules=rules)


def fingerprint(folder: Path) -> object:
    """A cheap value that differs once any file of the suite has changed."""
    paths = settings_files(folder)
    with suppress(BadInput, IndexError):
        settings = read_document(paths[0], read_source(folder, paths[0]).text, SuiteSettings).value
        if settings and (prompt := _prompt_path(folder, settings)):
            paths.append(prompt)
    return tuple((str(path), _stamp(path)) for path in paths + rule_files(folder))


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


def _order(rule_id: str) -> tuple[object, ...]:
    """2 before 10, 1.9 before 1.10, and numbers before words."""
    parts = re.split("([0-9]+)", rule_id.lower())
    return [(len(part.lstrip("0")), part.lstrip("0")) if n % 2 else part for n, part in enumerate(parts)], rule_id
