"""What `mark --from` saved, and what it did not."""

from collections import Counter
from dataclasses import dataclass

from reviewer.basics.text import count, one_line

_NA_MEANS = 'Read as "the rule does not apply", which is neither kept nor broken: {}. Only an empty cell is no verdict.'
_POP_UPS = (
    "Not read: the pop-up notes or comments that are attached to cells. "
    "To keep them, copy them into the Comment column and give the sheet again."
)


@dataclass(frozen=True)
class SheetReport:
    verdicts: int
    not_applying: int  # of those verdicts
    overturning: int  # of those verdicts: the same person had said otherwise
    comments: int
    skipped: int
    unanswered: int  # rows of a workbook with no verdict
    unread: list[str]  # columns
    has_pop_up_notes: bool
    credited: Counter[str]  # rows by reviewer, for a workbook, where one name may stand for all

    def __str__(self) -> str:
        lines = [self._totals()]
        if self.not_applying:
            lines.append(_NA_MEANS.format(count(self.not_applying, "row")))
        if self.overturning:
            lines.append(f"Verdicts that replace a different one by the same person: {self.overturning:,}.")
        if self.unanswered:
            lines.append(f"Rows of the workbook that came back with no verdict: {self.unanswered:,}.")
        if self.has_pop_up_notes:
            lines.append(_POP_UPS)
        return "\n".join(lines)

    def _totals(self) -> str:
        saved = count(self.verdicts, "verdict") + (f" and {count(self.comments, 'comment')}" if self.comments else "")
        skipped = f" Skipped {count(self.skipped, 'row')} with nothing new." if self.skipped else ""
        unread = f" Columns not read: {one_line(', '.join(self.unread), 200)}." if self.unread else ""
        whose = ", ".join(f"{name} ({count(rows, 'row')})" for name, rows in self.credited.items())
        return f"Saved {saved}{f', by {whose}' if whose else ''}.{skipped}{unread}"
