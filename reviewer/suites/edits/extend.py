"""Many rules and cases in one step, as an import brings them. Each write leaves a way back on the `undo` stack."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from reviewer.basics.errors import BadInput, UserError
from reviewer.basics.garbage_collector import no_collection
from reviewer.model.suite import Case, Rule, Suite, SuiteSettings
from reviewer.suites.create import create_suite
from reviewer.suites.edits.edit import new_rule_file
from reviewer.suites.edits.revise import revised
from reviewer.suites.edits.save import changed_on_disk
from reviewer.suites.load import SuiteReading
from reviewer.suites.suite_files import (
    RULES,
    SETTINGS,
    Source,
    check_size,
    inside,
    read_source,
    refusal,
    require_in_place,
    shown,
    write_whole,
)

_PROMPT_NAME = re.compile(r"(prompts?/)?\w[\w .-]{0,80}\.(md|txt)")  # an imported file may choose no other name


class _FileChange(NamedTuple):
    before: Source | None  # None for a new file
    after: Source


def start_suite(folder: Path, like: Suite, undo: ExitStack) -> None:
    """A suite with these settings and this prompt, and no rules."""
    settings = like.model_dump(include=set(SuiteSettings.model_fields))
    remove_if_empty(folder, undo)
    if like.prompt_file and like.own_prompt:
        settings["prompt_file"] = like.prompt_file if _PROMPT_NAME.fullmatch(like.prompt_file) else "prompt.md"
        path = folder / settings["prompt_file"]
        if os.path.lexists(path) or not inside(folder, path):
            raise UserError(f"{shown(path)} is in the way, and was left as it is. Choose another folder.")
        _write(path, like.own_prompt.encode(errors="replace"), None, undo)
    elif like.prompt_file:
        settings |= {"prompt_file": None, "replies": "text" if like.plain_text else "json"}
    create_suite(folder, SuiteSettings(**settings))
    undo.callback((folder / SETTINGS[0]).unlink)


def extend_suite(
    folder: Path, rules: Iterable[Rule], cases: Mapping[str, Mapping[str, Case]], undo: ExitStack
) -> dict[str, Path]:
    """Adds the rules, and the cases under each rule's id. Returns the files of the new rules."""
    require_in_place(folder)
    changes: dict[Path, _FileChange] = {}
    new_files: dict[str, Path] = {}
    for rule in rules:
        with_cases = rule.model_copy(update={"cases": list(cases.get(rule.id, {}).values())})
        path, text = new_rule_file(folder, with_cases, taken=changes)
        new_files[rule.id] = path
        changes[path] = _FileChange(None, Source(text))
    for_old_rules = {rule_id: added for rule_id, added in cases.items() if rule_id not in new_files}
    changes |= _changes_to_old_rules(folder, for_old_rules)
    if changes:
        _check_changes(folder, changes)
    for path, change in changes.items():
        on_disk = read_source(folder, path) if os.path.lexists(path) else None
        if on_disk != change.before:
            raise changed_on_disk(path)
        _write(path, change.after.encode(), on_disk, undo)
    return new_files


def remove_if_empty(folder: Path, undo: ExitStack) -> None:
    """Call it before making a folder. An undo then removes each folder that was made for it, if that is empty."""

    def remove(path: Path) -> None:
        with suppress(OSError):
            path.rmdir()

    for path in (*reversed(folder.parents), folder):
        if not os.path.lexists(path):
            undo.callback(remove, path)


def _changes_to_old_rules(folder: Path, cases: Mapping[str, Mapping[str, Case]]) -> dict[Path, _FileChange]:
    files = SuiteReading(folder).rules if cases else {}
    changes = {}
    for rule_id, added in cases.items():
        file = files.get(rule_id)
        if file is None or file.value is None:
            raise changed_on_disk(folder / RULES)
        before = read_source(folder, file.path)._replace(text=file.text)
        extended = file.value.model_copy(update={"cases": [*file.value.cases, *added.values()]})
        changes[file.path] = _FileChange(before, before._replace(text=revised(file, extended)))
    return changes


def _check_changes(folder: Path, changes: Mapping[Path, _FileChange]) -> None:
    for path, change in changes.items():
        check_size(path, len(change.after.encode()))
        if not inside(folder, path):
            raise refusal(path, "Not saved: this leads out of the suite's folder.")
    with no_collection():
        problems = SuiteReading(folder, {path: change.after.text for path, change in changes.items()}).problems
    if problems:
        raise UserError(f"Nothing was imported, as the suite would then have mistakes:\n{BadInput(problems)}")


def _write(path: Path, data: bytes, before: Source | None, undo: ExitStack) -> None:
    remove_if_empty(path.parent, undo)
    write_whole(path, data)
    if before is None:
        undo.callback(path.unlink)
    else:
        undo.callback(write_whole, path, before.encode())
