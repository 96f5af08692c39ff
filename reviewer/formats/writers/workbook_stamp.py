"""The `exported` cell of a workbook's row, which lets `mark --from` tell what its reader had before them."""

import re
from typing import NamedTuple

from reviewer.basics.records import digest
from reviewer.model.verdict import InView

WORKBOOK_COLUMNS = ("conversation", "turn", "failure_modes", "verdicts_so_far")  # beside those of a CSV export


class Stamp(NamedTuple):
    """No verdict and nothing that a machine said goes into its hashes."""

    wording: str
    row: str  # of the cells to the left of the verdict, which part from the ids if only some columns are sorted
    in_view: InView

    @classmethod
    def of(cls, ids: tuple[str, str], wording: str | None, link: str, rule_text: str, in_view: InView) -> "Stamp":
        """`ids` are the run's and the rule's, and `link` is the row's `conversation` cell."""
        return cls(digest(ids, wording)[:8], digest(ids, link.split(), rule_text.split())[:8], in_view)

    @classmethod
    def read(cls, cell: str) -> "Stamp | None":
        parts = re.fullmatch("w([0-9a-f]{8})-([0-9a-f]{8})-([sn])", cell.lower())
        return cls(parts[1], parts[2], "suggestion" if parts[3] == "s" else "no suggestion") if parts else None

    def __str__(self) -> str:
        return f"w{self.wording}-{self.row}-{self.in_view[0]}"
