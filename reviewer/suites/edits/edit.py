"""Changes to a suite's rules and cases. Each is checked against the whole suite, then saved whole or not at all."""

import os
import re
from collections.abc import Container, Iterable
from itertools import count
from pathlib import Path
from typing import Any

from reviewer.basics.errors import BadInput, NotSaved, Problem, UserError
from reviewer.basics.records import JsonObject
from reviewer.model.suite import Case, Rule
from reviewer.suites.edits import emit
from reviewer.suites.edits.authorship import credit_case, credit_rule
from reviewer.suites.edits.revise import revised
from reviewer.suites.edits.save import changed_on_disk, check_edit, save
from reviewer.suites.edits.splice import line_end_of
from reviewer.suites.load import Reading
from reviewer.suites.parsing.binding import Binder, M
from reviewer.suites.parsing.yaml_file import Document, line_of, read_document
from reviewer.suites.parsing.yaml_tree import BadYaml, parse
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
from reviewer.suites.validation.mistake_wording import quoted

REMOVE: Any = object()  # as a value among the changes, it takes the key out


def add_rule(folder: Path, rule: Rule) -> Path:
    path, text = new_rule_file(folder, rule)
    save(folder, path, None, text)
    return path


def new_rule_file(folder: Path, rule: Rule, taken: Container[Path] = ()) -> tuple[Path, str]:
    """A free name for the rule's file, and its text."""
    number = rule.id.zfill(2) if rule.id.isdecimal() else rule.id
    words = re.findall("[a-z0-9]+", f"{number} {rule.title or rule.text}".lower())
    paths = (folder / RULES / f"{name}.yaml" for name in _variants("-".join(words[:6])[:60] or "rule"))
    path = next(path for path in paths if path not in taken and not os.path.lexists(path))
    bare_id = int(rule.id) if re.fullmatch("[1-9][0-9]{0,8}", rule.id) else rule.id
    return path, emit.document(emit.written(rule) | {"id": bare_id})


def add_cases(folder: Path, rule_id: str, cases: Iterable[Case]) -> None:
    document, rule = _find(folder, rule_id)
    _save_rule(folder, document, rule.model_copy(update={"cases": [*rule.cases, *cases]}))


def update_rule(folder: Path, rule_id: str, changes: JsonObject) -> None:
    document, rule = _find(folder, rule_id)
    changed = _changed(document, rule.model_copy(update={"cases": []}), changes)
    if "cases" not in changes:
        changed = changed.model_copy(update={"cases": rule.cases})
    _save_rule(folder, document, credit_rule(rule, changed))


def update_case(folder: Path, rule_id: str, case_id: str, changes: JsonObject) -> None:
    document, rule = _find(folder, rule_id)
    cases, place = list(rule.cases), _place(rule, case_id)
    cases[place] = credit_case(cases[place], _changed(document, cases[place], changes))
    _save_rule(folder, document, rule.model_copy(update={"cases": cases}))


def on_disk(folder: Path, rule_id: str, case_id: str | None) -> Rule | Case:
    """The rule, or that case of it, as its file now has it."""
    rule = _find(folder, rule_id)[1]
    return rule if case_id is None else rule.cases[_place(rule, case_id)]


def remove_rule(folder: Path, rule_id: str) -> None:
    path = _find(folder, rule_id)[0].path
    try:
        path.unlink()
    except OSError as error:
        raise NotSaved(shown(path), error) from None


def remove_case(folder: Path, rule_id: str, case_id: str) -> None:
    document, rule = _find(folder, rule_id)
    cases = list(rule.cases)
    del cases[_place(rule, case_id)]
    _save_rule(folder, document, rule.model_copy(update={"cases": cases}))


def rule_source(folder: Path, rule_id: str, case_id: str | None = None) -> tuple[Path, str, int]:
    """The rule's file, its text, and the line (from 1) where the rule or that case starts."""
    document, rule = _find(folder, rule_id, sound=False)
    where = () if case_id is None else ("cases", _place(rule, case_id))
    root = parse(document.text)
    return document.path, document.text, line_of(root, where) if root else 1


def settings_source(folder: Path) -> tuple[Path, str, int]:
    """As `rule_source`, for suite.yaml."""
    path = next(iter(settings_files(folder)), folder / SETTINGS[0])
    return path, read_source(folder, path).text, 1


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
        old = read_document(path, current, Rule).value
        typed = read_document(path, after, Rule)
        if old and typed.value and not typed.mistakes and (credited := credit_rule(old, typed.value)) != typed.value:
            check_edit(folder, path, after)  # first, so that mistakes name the lines as typed
            after = revised(typed, credited)
    save(folder, path, current, after)


def next_rule_id(taken: Iterable[str]) -> str:
    """One more than the highest number among these ids."""
    return str(max((int(rule_id) for rule_id in taken if re.fullmatch("[0-9]{1,18}", rule_id)), default=0) + 1)


def free_case_id(rule: Rule, wanted: str) -> str:
    """The wanted id made valid, with a number after it if it is taken."""
    taken = {case.id for case in rule.cases}
    stem = "-".join("".join(sign if sign.isprintable() and sign != "/" else " " for sign in wanted).split())
    return next(name for name in _variants(stem or "case") if name not in taken)


def _variants(stem: str) -> Iterable[str]:
    return (stem if number == 1 else f"{stem}-{number}" for number in count(1))


def _with_line_ends(text: str, line_end: str) -> str:
    return re.sub("\r\n?|\n", line_end, text)


def _find(folder: Path, rule_id: str, sound: bool = True) -> tuple[Document[Rule], Rule]:
    require_in_place(folder)
    reading = Reading(folder)
    document = reading.rules.get(rule_id)
    if document is None or document.value is None:
        if reading.problems:  # it may be in a file that cannot be read
            raise BadInput(reading.problems)
        raise UserError(f"The suite has no rule {quoted(rule_id)}.")
    if sound and document.mistakes:
        raise BadInput(document.problems())
    return document, document.value


def _place(rule: Rule, case_id: str) -> int:
    for place, case in enumerate(rule.cases):
        if case.id == case_id:
            return place
    raise UserError(f"Rule {rule.id} has no case {quoted(case_id)}.")


def _changed(document: Document[Rule], old: M, changes: JsonObject) -> M:
    """Changes are read as if they stood in the file, so they may take any form that is valid there."""
    data = {key: value for key, value in (emit.written(old) | changes).items() if value not in (REMOVE, None)}
    binder = Binder()
    try:
        root = parse(emit.inline(data))
    except BadYaml as error:
        raise refusal(document.path, error.message) from None
    new = binder.model(root, (), type(old)) if root else old
    if binder.mistakes:
        raise BadInput(Problem(shown(document.path), None, message) for _, message in binder.mistakes)
    return new


def _save_rule(folder: Path, document: Document[Rule], rule: Rule) -> None:
    save(folder, document.path, document.text, revised(document, rule))
