"""Many rules and cases in one step, as an import brings them. Each write leaves a way back on the `undo` stack."""

import os
import re
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple

from reviewer.basics.errors import BadInput, NotSaved, UserError
from reviewer.basics.garbage_collector import no_collection
from reviewer.model.suite import Case, Rule, Suite, SuiteSettings
from reviewer.suites.create import create_suite
from reviewer.suites.edits import long_case_list
from reviewer.suites.edits.edit import new_rule_file
from reviewer.suites.edits.long_case_list import NeedsWholeFile
from reviewer.suites.edits.revise import revised
from reviewer.suites.edits.save import changed_on_disk
from reviewer.suites.load import SuiteReading
from reviewer.suites.suite_files import (
    RULES,
    SETTINGS,
    Source,
    check_size,
    inside,
    is_suite,
    read_source,
    refusal,
    require_in_place,
    shown,
    write_whole,
)
from reviewer.suites.validation.declarations import Declarations

_PROMPT_NAME = re.compile(r"(prompts?/)?\w[\w .-]{0,80}\.(md|txt)")  # an imported file may choose no other name
_Cases = Mapping[str, Mapping[str, Case]]  # by the id of the rule, and then of the case


class _FileChange(NamedTuple):
    before: Source | None  # None for a new file
    after: Source
    tail: IO[bytes] | None = None  # a temporary file with further cases, which follow `after`

    def size(self) -> int:
        return len(self.after.encode()) + (self.tail.seek(0, os.SEEK_END) if self.tail else 0)

    def pieces(self) -> Iterator[bytes]:
        yield self.after.encode()
        if self.tail:
            self.tail.seek(0)
            yield from self.tail


def start_suite(folder: Path, like: Suite, undo: ExitStack) -> None:
    """A suite with these settings and this prompt, and no rules."""
    settings = like.model_dump(include=set(SuiteSettings.model_fields))
    remove_if_empty(folder, undo)
    if like.prompt_file and like.own_prompt:
        settings["prompt_file"] = like.prompt_file if _PROMPT_NAME.fullmatch(like.prompt_file) else "prompt.md"
        path = folder / settings["prompt_file"]
        if os.path.lexists(path) or not inside(folder, path):
            raise UserError(f"{shown(path)} is in the way, and was left as it is. Choose another folder.")
        _write(path, [like.own_prompt.encode(errors="replace")], None, undo)
    elif like.prompt_file:
        settings |= {"prompt_file": None, "replies": "text" if like.plain_text else "json"}
    create_suite(folder, SuiteSettings(**settings))
    undo.callback((folder / SETTINGS[0]).unlink)


def extend_suite(folder: Path, rules: Collection[Rule], cases: _Cases, undo: ExitStack) -> dict[str, Path]:
    """Adds the rules, and the cases under each rule's id. Returns the files of the new rules."""
    require_in_place(folder)
    with ExitStack() as tails:
        paths, changes = _checked_changes(folder, rules, cases, tails)
        for path, change in changes.items():
            on_disk = read_source(folder, path) if os.path.lexists(path) else None
            if on_disk != change.before:
                raise changed_on_disk(path)
            _write(path, change.pieces(), on_disk, undo)
    return {rule.id: paths[rule.id] for rule in rules}


def try_extending(folder: Path, rules: Collection[Rule], cases: _Cases) -> None:
    """Refuses what `extend_suite` would, and writes nothing. The suite may not be there yet."""
    with ExitStack() as tails:
        _checked_changes(folder, rules, cases, tails)


def remove_if_empty(folder: Path, undo: ExitStack) -> None:
    """Call it before making a folder. An undo then removes each folder that was made for it, if that is empty."""

    def remove(path: Path) -> None:
        with suppress(OSError):
            path.rmdir()

    for path in (*reversed(folder.parents), folder):
        if not os.path.lexists(path):
            undo.callback(remove, path)


def _checked_changes(
    folder: Path, rules: Collection[Rule], cases: _Cases, tails: ExitStack
) -> tuple[dict[str, Path], dict[Path, _FileChange]]:
    try:
        paths, changes = _changes(folder, rules, cases, long_case_list.CASES_IN_A_BATCH)
        _add_tails(folder, {paths[rule_id]: added for rule_id, added in cases.items()}, changes, tails)
    except NeedsWholeFile:
        paths, changes = _changes(folder, rules, cases, None)
    if changes:
        _check_changes(folder, changes)
    return paths, changes


def _changes(
    folder: Path, rules: Iterable[Rule], cases: _Cases, most: int | None
) -> tuple[dict[str, Path], dict[Path, _FileChange]]:
    """Each rule's file, and each file's change, with at `most` so many of the new cases."""
    paths: dict[str, Path] = {}
    changes: dict[Path, _FileChange] = {}
    for rule in rules:
        with_cases = rule.model_copy(update={"cases": list(islice(cases.get(rule.id, {}).values(), most))})
        paths[rule.id], text = new_rule_file(folder, with_cases, taken=changes)
        changes[paths[rule.id]] = _FileChange(None, Source(text))
    old_rules = [rule_id for rule_id in cases if rule_id not in paths]
    files = SuiteReading(folder).rules if old_rules else {}
    for rule_id in old_rules:
        file, added = files.get(rule_id), cases[rule_id]
        if file is None or file.value is None:
            raise changed_on_disk(folder / RULES)
        if any(case.id in added for case in file.value.cases):
            raise changed_on_disk(file.path)
        before = read_source(folder, file.path)._replace(text=file.text)
        extended = file.value.model_copy(update={"cases": [*file.value.cases, *islice(added.values(), most)]})
        paths[rule_id] = file.path
        changes[file.path] = _FileChange(before, before._replace(text=revised(file, extended)))
    return paths, changes


def _add_tails(
    folder: Path, cases: Mapping[Path, Mapping[str, Case]], changes: dict[Path, _FileChange], tails: ExitStack
) -> None:
    """For the cases that the changes leave out."""
    taken = long_case_list.CASES_IN_A_BATCH
    long_lists = {path: added for path, added in cases.items() if len(added) > taken}
    declared = Declarations(SuiteReading(folder).settings if long_lists else None, is_thorough=False)
    for path, added in long_lists.items():
        after, rest = changes[path].after, islice(added.values(), taken - 1, None)
        try:
            tail = tails.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            for text in long_case_list.continuation(after.text, next(rest), rest, declared):
                tail.write(text.encode(after.encoding))
            tail.flush()
        except OSError as error:
            raise NotSaved("the folder for temporary files", error) from None
        changes[path] = changes[path]._replace(tail=tail)


def _check_changes(folder: Path, changes: Mapping[Path, _FileChange]) -> None:
    for path, change in changes.items():
        check_size(path, change.size())
        if not inside(folder, path):
            raise refusal(path, "Not saved: this leads out of the suite's folder.")
    if not is_suite(folder):  # it has no settings yet to hold the rules against
        return
    with no_collection():
        problems = SuiteReading(folder, {path: change.after.text for path, change in changes.items()}).problems
    if problems:
        raise UserError(f"Nothing was imported, as the suite would then have mistakes:\n{BadInput(problems)}")


def _write(path: Path, pieces: Iterable[bytes], before: Source | None, undo: ExitStack) -> None:
    remove_if_empty(path.parent, undo)
    write_whole(path, pieces)
    if before is None:
        undo.callback(path.unlink)
    else:
        undo.callback(write_whole, path, before.encode())
