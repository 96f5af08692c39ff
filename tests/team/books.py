from openpyxl import load_workbook

from reviewer.workspace.workspace import Workspace

TRAPS = ["=1+1", "+1", "@a", "007", "1e5", "2024-01-02", "#N/A", "_x000D_", "_x41_", "東京"]
LONG = " ".join(f"word{n}" for n in range(6000)) + "\n" + "line\n" * 100 + "W" * 3000 + "東" * 3000


class Book:
    """A workbook as its reader has it."""

    def __init__(self, path):
        self.path, self.book = path, load_workbook(path)
        self.sheet = self.book["Verdicts"]
        header = next(row for row in self.sheet if "Verdict" in [cell.value for cell in row])
        self.top, self.columns = header[0].row, {cell.value: cell.column for cell in header}

    @property
    def runs(self):
        return [row[self.columns["Run"] - 1].value for row in self.sheet.iter_rows(min_row=self.top + 1)]

    def cell(self, run, column):
        return self.sheet.cell(self.top + 1 + self.runs.index(run.id), self.columns[column])

    def write(self, run, **cells):
        for name, text in cells.items():
            self.cell(run, name.replace("_", " ").capitalize()).value = text
        self.book.save(self.path)


def opinions(suite, run):
    fresh = Workspace(suite)
    return fresh.standing(fresh.summaries[run.id]).opinions
