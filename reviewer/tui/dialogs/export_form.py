"""The export dialog."""

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textual.screen import Screen

from reviewer.basics.errors import UserError
from reviewer.exchange.exporting import FORMATS, Export, ExportOptions
from reviewer.tui.dialogs.common.form import Field, Form, Values
from reviewer.tui.dialogs.common.form_fields import Choice, TextInput

if TYPE_CHECKING:
    from reviewer.tui.screens.review.review_screen import ReviewScreen

_RUNS = {"": "All with a verdict", "all": "Every run, reviewed or not"} | {
    verdict: f"Only {verdict}" for verdict in ("kept", "broken", "unsure", "disputed")
}
_SPLITS = {"": "None", "0.1": "10% of cases to a test file", "0.2": "20% of cases to a test file"}


def export(screen: "ReviewScreen") -> Screen[Any]:
    session, workspace = screen.session, screen.session.workspace
    if not workspace.summaries:
        raise UserError("There are no runs to export yet. Press r to make some.")
    fields: dict[str, Field] = {
        "Format": Choice({name: f"{name}: {each.description}" for name, each in FORMATS.items()}),
        "File": TextInput(placeholder=f"Empty for a new file in {_here(workspace.folder)}"),
        "Runs": Choice(_RUNS),
        "Rules": TextInput(placeholder="Empty for all, or ids such as 7, 12"),
        "Split": Choice(_SPLITS),
    }
    warned: set[Path] = set()

    def save(values: Values) -> None:
        runs, split = values["Runs"], float(values["Split"]) if values["Split"] else None
        rules = tuple(values["Rules"].replace(",", " ").split())
        verdicts = () if runs in ("", "all") else (runs,)
        chosen = Export(workspace, ExportOptions(values["Format"], runs == "all", rules, verdicts, split))
        path = _path(values["File"].strip(), workspace.folder, values["Format"])
        _check_place(path)
        if _taken(path) and path not in warned:
            warned.add(path)
            raise UserError(f"{path} exists. Press Enter again to replace it.")
        session.say(f"Writing {path}…")
        screen.run_worker(_write(screen, chosen, path))

    return Form("Export the labelled set", fields, save, verb="export")


def _here(suite: Path) -> Path:
    try:
        return Path.cwd()
    except OSError:
        return suite


def _check_place(path: Path) -> None:
    try:
        if path.is_dir():
            raise UserError(f"{path} is a folder. Add a name for the file.")
        if not path.parent.is_dir():
            raise UserError(f"There is no folder {path.parent}.")
        with suppress(FileNotFoundError):
            path.stat()  # from Python 3.14 on, `exists` hides errors such as a name that is too long
        _taken(path)
    except OSError as error:
        raise UserError(f"Cannot write there: {error.strerror}.") from None


def _taken(path: Path) -> bool:
    """A split writes two files that are named after this one."""
    return any(path.with_name(f"{path.stem}{side}{path.suffix}").exists() for side in ("", ".train", ".test"))


def _path(typed: str, suite: Path, format: str) -> Path:
    if typed:
        return _here(suite) / (Path.home() / typed[2:] if typed.startswith("~/") else typed)
    stem = f"{suite.name}-{'labelled' if format in ('jsonl', 'csv') else format}"
    names = (f"{stem}{f'-{number}' * (number > 1)}{FORMATS[format].ending}" for number in range(1, 100_000))
    return next(path for name in names if not _taken(path := _here(suite) / name))


async def _write(screen: "ReviewScreen", chosen: Export, path: Path) -> None:
    try:
        report = await asyncio.to_thread(chosen.to_file, path)
        screen.session.say("\n".join(report.lines()), "kept" if any(report.written.values()) else "caution")
    except UserError as error:
        screen.session.complain(error)
    screen.repaint()
