"""Changes to a suite's rules and cases. Each is checked against the whole suite, then saved whole or not at all."""

import os
import re
from collections.abc import Container, Iterable
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from reviewer.basics.errors import BadInput, NotSaved, Problem, UserError
from reviewer.basics.records import JsonObject
from reviewer.model.suite import Case, Rule
from reviewer.suites.edits import emit
from reviewer.suites.edits.authorship import credit_case, credit_rule
from reviewer.suites.edits.revise import revised
from reviewer.suites.edits.save import changed_on_disk, check_edit, save
from reviewer.suites.edits.text_layout import line_end_of
from reviewer.suites.load import SuiteReading
from reviewer.suites.parsing.model_reader import M, ModelReader
from reviewer.suites.parsing.yaml_errors import BadYaml
from reviewer.suites.parsing.yaml_file import YamlFile, read_yaml
from reviewer.suites.parsing.yaml_tree import parse
from reviewer.suites.suite_files import (
    RULES,
    SETTINGS,
    read_source,
    refusal,
    require_in_place,
    rule_files,
    settings_files,
    shown,
)
from reviewer.suites.validation.mistake import quoted

REMOVE: Any = object()  # as a value among the changes, it takes the key out


class SourcePlace(NamedTuple):
    """A file to open in an editor."""

    path: Path
    text: str
    line: int  # from 1


def add_rule(folder: Path, rule: Rule) -> Path:
    path, text = new_rule_file(folder, rule)
    save(folder, path, None, text)
    return path


def new_rule_file(folder: Path, rule: Rule, taken: Container[Path] = ()) -> tuple[Path, str]:
    """A free name for the rule's file, and its text."""
    number = rule.id.zfill(2) if rule.id.isdecimal() else rule.id
    words = re.findall("[a-z0-9]+", f"{number} {rule.title or rule.text}".lower())
    stem = "-".join(words[:6])[:60] or "rule"
    paths = (folder / RULES / f"{name}.yaml" for name in _numbered_names(stem))
    path = next(path for path in paths if path not in taken and not os.path.lexists(path))
    bare_id = int(rule.id) if re.fullmatch("[1-9][0-9]{0,8}", rule.id) else rule.id  # so that 7 has no quotes
    return path, emit.document(emit.as_written(rule) | {"id": bare_id})


def add_cases(folder: Path, rule_id: str, cases: Iterable[Case]) -> None:
    file, rule = _read_rule(folder, rule_id)
    _save_rule(folder, file, rule.model_copy(update={"cases": [*rule.cases, *cases]}))


def update_rule(folder: Path, rule_id: str, changes: JsonObject) -> None:
    file, rule = _read_rule(folder, rule_id)
    changed = _with_changes(file, rule.model_copy(update={"cases": []}), changes)
    if "cases" not in changes:
        changed = changed.model_copy(update={"cases": rule.cases})
    _save_rule(folder, file, credit_rule(rule, changed))


def update_case(folder: Path, rule_id: str, case_id: str, changes: JsonObject) -> None:
    file, rule = _read_rule(folder, rule_id)
    cases, place = list(rule.cases), _place_of_case(rule, case_id)
    cases[place] = credit_case(cases[place], _with_changes(file, cases[place], changes))
    _save_rule(folder, file, rule.model_copy(update={"cases": cases}))


def on_disk(folder: Path, rule_id: str, case_id: str | None) -> Rule | Case:
    """The rule, or that case of it, as its file now has it."""
    _, rule = _read_rule(folder, rule_id)
    return rule if case_id is None else rule.cases[_place_of_case(rule, case_id)]


def remove_rule(folder: Path, rule_id: str) -> None:
    file, _ = _read_rule(folder, rule_id)
    try:
        file.path.unlink()
    except OSError as error:
        raise NotSaved(shown(file.path), error) from None


def remove_case(folder: Path, rule_id: str, case_id: str) -> None:
    file, rule = _read_rule(folder, rule_id)
    cases = list(rule.cases)
    del cases[_place_of_case(rule, case_id)]
    _save_rule(folder, file, rule.model_copy(update={"cases": cases}))


def rule_source(folder: Path, rule_id: str, case_id: str | None = None) -> SourcePlace:
    """Where the rule, or that case of it, starts."""
    file, rule = _read_rule(folder, rule_id, allow_mistakes=True)
    where = () if case_id is None else ("cases", _place_of_case(rule, case_id))
    return SourcePlace(file.path, file.text, file.line_of(where))


def settings_source(folder: Path) -> SourcePlace:
    path = next(iter(settings_files(folder)), folder / SETTINGS[0])
    return SourcePlace(path, read_source(folder, path).text, 1)


def save_source(folder: Path, path: Path, before: str, after: str) -> None:
    """Saves what a person typed over `before`, in a rule's file or in suite.yaml."""
    require_in_place(folder)
    if path not in settings_files(folder) + rule_files(folder):
        raise refusal(path, "Not saved: this is not, or no longer, a file of the suite.")
    current = read_source(folder, path).text
    if _with_line_ends(before, "\n") != _with_line_ends(current, "\n"):
        raise changed_on_disk(path)
    after = after.lstrip("\ufeff")
    if "\r" not in after:  # an editor's text box does not keep the file's own line ends
        after = _with_line_ends(after, line_end_of(current))
    if path not in settings_files(folder):
        after = _with_authors_updated(folder, path, current, after)
    save(folder, path, current, after)


def _with_authors_updated(folder: Path, path: Path, before: str, after: str) -> str:
    """The text of a rule's file, with the person credited for what they changed in it."""
    old = read_yaml(path, before, Rule).value
    typed = read_yaml(path, after, Rule)
    if old is None or typed.value is None or typed.mistakes:
        return after
    credited = credit_rule(old, typed.value)
    if credited == typed.value:
        return after
    check_edit(folder, path, after)  # first, so that mistakes name the lines as typed
    return revised(typed, credited)


def next_rule_id(taken: Iterable[str]) -> str:
    """One more than the highest number among these ids."""
    return str(max((int(rule_id) for rule_id in taken if re.fullmatch("[0-9]{1,18}", rule_id)), default=0) + 1)


def free_case_id(rule: Rule, wanted: str) -> str:
    """The wanted id made valid, with a number after it if it is taken."""
    taken = {case.id for case in rule.cases}
    allowed = "".join(sign if sign.isprintable() and sign != "/" else " " for sign in wanted)
    stem = "-".join(allowed.split())
    return next(name for name in _numbered_names(stem or "case") if name not in taken)


def _numbered_names(stem: str) -> Iterable[str]:
    yield stem
    yield from (f"{stem}-{number}" for number in count(2))


def _with_line_ends(text: str, line_end: str) -> str:
    return re.sub("\r\n?|\n", line_end, text)


def _read_rule(folder: Path, rule_id: str, allow_mistakes: bool = False) -> tuple[YamlFile[Rule], Rule]:
    require_in_place(folder)
    reading = SuiteReading(folder)
    file = reading.rules.get(rule_id)
    if file is None or file.value is None:
        if reading.problems:  # it may be in a file that cannot be read
            raise BadInput(reading.problems)
        raise UserError(f"The suite has no rule {quoted(rule_id)}.")
    if file.mistakes and not allow_mistakes:
        raise BadInput(file.problems())
    return file, file.value


def _place_of_case(rule: Rule, case_id: str) -> int:
    for place, case in enumerate(rule.cases):
        if case.id == case_id:
            return place
    raise UserError(f"Rule {rule.id} has no case {quoted(case_id)}.")


def _with_changes(file: YamlFile[Rule], old: M, changes: JsonObject) -> M:
    """Changes are read as if they stood in the file, so they may take any form that is valid there."""
    data = {key: value for key, value in (emit.as_written(old) | changes).items() if value not in (REMOVE, None)}
    reader = ModelReader()
    try:
        root = parse(emit.inline(data))
    except BadYaml as error:
        raise refusal(file.path, error.message) from None
    new = reader.read_model(root, (), type(old)) if root else old
    if reader.mistakes:
        raise BadInput(Problem(shown(file.path), None, message) for _, message in reader.mistakes)
    return new


def _save_rule(folder: Path, file: YamlFile[Rule], rule: Rule) -> None:
    save(folder, file.path, file.text, revised(file, rule))
