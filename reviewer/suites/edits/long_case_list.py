"""Cases beyond a rule's first few hundred are written and checked a batch at a time, so that memory stays flat."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from reviewer.model.suite import Case, Rule
from reviewer.suites.edits import emit
from reviewer.suites.parsing.yaml_file import read_yaml
from reviewer.suites.validation.declarations import Declarations
from reviewer.suites.validation.rule_validation import rule_mistakes

CASES_IN_A_BATCH = 200
_ANY_RULE = "id: any\nkind: must-do\ntext: Any.\ncases:"


class NeedsWholeFile(Exception):
    """The file's layout is unusual, or a case has a mistake, whose line only the whole file can tell."""


def continuation(text: str, last: Case, rest: Iterable[Case], declared: Declarations) -> Iterator[str]:
    """What to add to a rule's text, which ends with the case `last`, for it to have the rest too."""
    columns = {len(indent) for indent in re.findall(r"^( *)- id:", text, re.MULTILINE)}
    column = next((each for each in columns if text.endswith(_written([last], each))), None)
    if column is None:
        raise NeedsWholeFile
    cases = iter(rest)
    while batch := list(islice(cases, CASES_IN_A_BATCH)):
        written = _written(batch, column)
        trial = read_yaml(Path("batch"), _ANY_RULE + written, Rule)
        if trial.mistakes or trial.value is None or any(rule_mistakes(trial.value, declared)):
            raise NeedsWholeFile
        yield written


def _written(cases: list[Case], column: int) -> str:
    margin = "\n" + " " * column
    return "".join(f"{margin}{emit.item('cases', emit.as_written(case), column)}\n" for case in cases)
