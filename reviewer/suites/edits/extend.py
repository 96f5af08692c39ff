"""Many rules and cases in one step, as an import brings them. Each write leaves a way back on the `undo` stack."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from reviewer.basics.errors import BadInput, UserError
from reviewer.basics.garbage_collector import no_collection
from reviewer.model.suite import Case, Rule, Suite, SuiteSettings
from reviewer.suites.create import create_suite
from reviewer.suites.edits.edit import new_rule_file
from reviewer.suites.edits.revise import revised
from reviewer.suites.edits.save import changed_on_disk
from reviewer.suites.load import Reading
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
    texts: dict[Path, str] = {}
    made: dict[str, Path] = {}
    for rule in rules:
        whole = rule.model_copy(update={"cases": list(cases.get(rule.id, {}).values())})
        path, text = new_rule_file(folder, whole, texts)
        made[rule.id], texts[path] = path, text
    sources = _add_to_old_rules(folder, {key: new for key, new in cases.items() if key not in made}, texts)
    files = {path: sources.get(path, Source(""))._replace(text=text).encode() for path, text in texts.items()}
    for path, data in files.items():
        check_size(path, len(data))
        if not inside(folder, path):
            raise refusal(path, "Not saved: this leads out of the suite's folder.")
    with no_collection():
        problems = Reading(folder, texts).problems if texts else []
    if problems:
        raise UserError(f"Nothing was imported, as the suite would then have mistakes:\n{BadInput(problems)}")
    for path, data in files.items():
        source = read_source(folder, path) if os.path.lexists(path) else None
        if source != sources.get(path):
            raise changed_on_disk(path)
        _write(path, data, source and source.encode(), undo)
    return made


def remove_if_empty(folder: Path, undo: ExitStack) -> None:
    """For a folder that is about to be made, with those above it."""

    def remove(path: Path) -> None:
        with suppress(OSError):
            path.rmdir()

    for path in (*reversed(folder.parents), folder):
        if not os.path.lexists(path):
            undo.callback(remove, path)


def _add_to_old_rules(
    folder: Path, cases: Mapping[str, Mapping[str, Case]], texts: dict[Path, str]
) -> dict[Path, Source]:
    """Puts each file's new text into `texts`, and returns what the files now hold."""
    documents = Reading(folder).rules if cases else {}
    sources = {}
    for rule_id, new in cases.items():
        document = documents.get(rule_id)
        if document is None or (rule := document.value) is None:
            raise changed_on_disk(folder / RULES)
        sources[document.path] = read_source(folder, document.path)._replace(text=document.text)
        texts[document.path] = revised(document, rule.model_copy(update={"cases": [*rule.cases, *new.values()]}))
    return sources


def _write(path: Path, data: bytes, before: bytes | None, undo: ExitStack) -> None:
    remove_if_empty(path.parent, undo)
    write_whole(path, data)
    undo.callback(lambda: path.unlink() if before is None else write_whole(path, before))
