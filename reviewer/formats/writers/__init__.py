"""The formats that `export` writes.

To add one, write a module with a `rows` function and a name that no other module has. Put it in FORMATS, from which
the command and the app take their choices, and give it a row in docs/formats.md.
`training/kto.py` is a short example.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from reviewer.formats.writers import jsonl, spreadsheet
from reviewer.formats.writers.evals import inspect_samples, promptfoo_tests
from reviewer.formats.writers.training import dpo, kto, sft
from reviewer.model.labelled import LabelledSet
from reviewer.model.suite import Suite


@dataclass(frozen=True)
class Format:
    description: str
    rows: Callable[[LabelledSet], Iterator[str]] | None  # each with its line ending. A workbook is written whole
    ending: str = ".jsonl"
    header: Callable[[Suite], str] = lambda _: ""
    encoding: str = "utf-8"  # of a file; standard output is always plain UTF-8
    merges_rules: bool = False  # it takes a run once, under however many rules that was judged
    pairs_runs: bool = False  # so a share must not part a case's runs


FORMATS = {
    "jsonl": Format("Everything, for scripts and for `import`", jsonl.rows),
    # Excel takes a file for UTF-8 only if it starts with a byte order mark.
    "csv": Format(
        "A sheet to read, or to edit for `mark --from`", spreadsheet.rows, ".csv", spreadsheet.header, "utf-8-sig"
    ),
    "xlsx": Format("A workbook of the runs that wait for a verdict", None, ".xlsx"),
    "sft": Format("Kept conversations, for fine-tuning", sft.rows, merges_rules=True),
    "dpo": Format("Pairs of a kept and a broken answer, for TRL", dpo.rows, merges_rules=True, pairs_runs=True),
    "dpo-openai": Format("Such pairs for OpenAI-style services", dpo.openai_rows, merges_rules=True, pairs_runs=True),
    "kto": Format("Answers labelled true or false, for TRL", kto.rows, merges_rules=True),
    "inspect": Format("Samples for Inspect's json_dataset", inspect_samples.rows),
    "promptfoo": Format("Tests for `promptfoo eval`", promptfoo_tests.rows),
}
