"""Puts a suite into the index, and gets it back for as long as its files say the same."""

import zlib
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

from reviewer.basics.errors import BadInput
from reviewer.model.address import CaseAddress
from reviewer.model.lazy_cases import LazyCases
from reviewer.model.suite import Case, Rule, Suite
from reviewer.storage.index.entries import Entries, IndexLost
from reviewer.storage.index.file_marks import FileMarks
from reviewer.storage.index.shelf import Packing, Shelf
from reviewer.suites.load import Fingerprint
from reviewer.suites.suite_files import read_source


class SuiteFiles:
    """What the files of a suite held at one moment."""

    def __init__(self, folder: Path, files: Fingerprint) -> None:
        self._marks = FileMarks(files)
        self._checksums = {path: _checksum(folder, path) for path in files}

    def are_unchanged(self, folder: Path, files: Fingerprint) -> bool:
        if files.keys() != self._checksums.keys():
            return False
        doubted = filter(self._marks.may_have_changed, files)
        return all(_checksum(folder, path) == self._checksums[path] for path in doubted)


def save_suite(index: Entries, suite: Suite, files: SuiteFiles) -> None:
    rules = []
    for rule in suite.rules:
        index.put_all("cases", ((f"{rule.id}/{case.id}", None, _written(case)) for case in rule.cases))
        rules.append((rule.model_copy(update={"cases": []}), rule.case_ids, [case.id for case in rule.draft_cases]))
    index.put("suite", "files", files)
    index.put("suite", "rules", ({name: getattr(suite, name) for name in Suite.model_fields if name != "rules"}, rules))


def indexed_suite(index: Entries, folder: Path, files: Fingerprint) -> Suite:
    """Raises IndexLost if the files have changed."""
    if not index.need("suite", "files").are_unchanged(folder, files):
        raise IndexLost
    settings, held = index.need("suite", "rules")
    blank = Case.model_construct(id="")  # to copy, which is many times quicker than to make each
    cases = Shelf[Case](index, "cases", Packing(_written, lambda written: blank.model_copy(update=written)))

    def with_id(rule_id: str, case_id: str) -> Case:
        return cases[f"{rule_id}/{case_id}"]

    rules = [
        rule.model_copy(update={"cases": LazyCases(ids, draft_ids, partial(with_id, rule.id))})
        for rule, ids, draft_ids in held
    ]
    return Suite.model_construct(**settings, rules=rules)


class IndexedCases(Mapping[CaseAddress, tuple[Rule, Case]]):
    """The cases that count, in the suite's order. It reads none but the one that is asked for."""

    def __init__(self, rules: Mapping[str, Rule]) -> None:
        self._rules = rules
        self._length = sum(len(rule.cases) for rule in rules.values())
        self._ids: dict[str, set[str]] = {}  # by rule
        self._read: dict[CaseAddress, tuple[Rule, Case]] = {}

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[CaseAddress]:
        return (CaseAddress(f"{rule.id}/{case_id}") for rule in self._rules.values() for case_id in rule.case_ids)

    def __contains__(self, address: object) -> bool:
        rule_id, _, case_id = str(address).partition("/")
        if rule_id in self._rules and rule_id not in self._ids:
            self._ids[rule_id] = set(self._rules[rule_id].case_ids)
        return case_id in self._ids.get(rule_id, ())

    def __getitem__(self, address: CaseAddress) -> tuple[Rule, Case]:
        if address not in self._read:
            if address not in self:
                raise KeyError(address)
            rule_id, _, case_id = address.partition("/")
            rule = self._rules[rule_id]
            assert rule.lazy_cases is not None
            self._read[address] = rule, rule.lazy_cases.with_id(case_id)
        return self._read[address]


def _written(case: Case) -> dict[str, object]:
    return {name: getattr(case, name) for name in case.model_fields_set}


def _checksum(folder: Path, path: str) -> int | None:
    try:
        return zlib.crc32(read_source(folder, Path(path)).encode())
    except BadInput:
        return None
