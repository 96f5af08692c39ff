"""The export dialog."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from reviewer.basics.errors import UserError
from reviewer.exchange.exporting import FORMATS, Export, ExportOptions
from reviewer.model.share import Share, parse_share
from reviewer.tui.dialogs.common.form import Field, Form, Values
from reviewer.tui.dialogs.common.form_fields import Choice, TextInput
from reviewer.tui.state.session import Session

_BLIND = "xlsx blind"
_RUNS = {
    "": "All with a verdict (in xlsx: all that wait for one)",
    "all": "Every run, reviewed or not",
    **{verdict: f"Only {verdict}" for verdict in ("kept", "broken", "unsure", "disputed")},
    "na": "Only where the rule does not apply",
}
_NOTE = "For a colleague with no terminal, choose xlsx."
_SPLITS = {"": "None", "0.1": "10% of cases to a test file", "0.2": "20% of cases to a test file"}


def export_form(session: Session, write: Callable[[Export, Path], object]) -> Form:
    """`write` starts the writing, which goes on after the form has closed."""
    workspace = session.workspace
    fields: dict[str, Field] = {
        "Format": Choice(_formats()),
        "File": TextInput(placeholder=f"Empty for a new file in {_here(workspace.folder)}"),
        "Runs": Choice(_RUNS),
        "Rules": TextInput(placeholder="Empty for all, or ids such as 7, 12"),
        "Split": Choice(_SPLITS),
        "Share": TextInput(placeholder="Empty for all, or 2/3, or with an overlap 2/3 10%"),
    }
    warned: set[Path] = set()

    def save(values: Values) -> None:
        options = _options(values)
        export = Export(workspace, options)
        path = _path(values["File"].strip(), workspace.folder, options)
        _check_place(path)
        if _taken(path) and path not in warned:
            warned.add(path)
            raise UserError(f"{path} exists. Press Enter again to replace it.")
        session.say(f"Writing {path}…")
        write(export, path)

    return Form("Export the labelled set", fields, save, _NOTE, verb="export")


def _formats() -> dict[str, str]:
    formats = {}
    for name, each in FORMATS.items():
        formats[name] = f"{name}: {each.description}"
        if name == "xlsx":
            formats[_BLIND] = "xlsx, blind: The same, with no suggestions or verdicts"
    return formats


def _options(values: Values) -> ExportOptions:
    runs = values["Runs"]
    rules = tuple(values["Rules"].replace(",", " ").split())
    verdicts = () if runs in ("", "all") else (runs,)
    split = float(values["Split"]) if values["Split"] else None
    name, blind = values["Format"], values["Format"] == _BLIND
    if blind or (name == "jsonl" and values["File"].strip().lower().endswith(".xlsx")):
        name = "xlsx"
    return ExportOptions(name, runs == "all", rules, verdicts, split, share=_share(values["Share"]), blind=blind)


def _share(typed: str) -> Share | None:
    share, _, overlap = typed.strip().partition(" ")
    return parse_share(share, overlap or None) if share else None


def _here(suite: Path) -> Path:
    """The current folder or, if that has been deleted, the suite's."""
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
        _taken(path)  # the longer names of a split may fail too
    except OSError as error:
        raise UserError(f"Cannot write there: {error.strerror}.") from None


def _taken(path: Path) -> bool:
    """A split writes two files that are named after this one."""
    return any(path.with_name(f"{path.stem}{side}{path.suffix}").exists() for side in ("", ".train", ".test"))


def _path(typed: str, suite: Path, options: ExportOptions) -> Path:
    if typed:
        return _here(suite) / (Path.home() / typed[2:] if typed.startswith("~/") else typed)
    kind = {"jsonl": "labelled", "csv": "labelled", "xlsx": "to-review"}.get(options.format, options.format)
    stem, ending = f"{suite.name}-{kind}", FORMATS[options.format].ending
    path, number = _here(suite) / f"{stem}{ending}", 1
    while _taken(path):
        number += 1
        path = path.with_name(f"{stem}-{number}{ending}")
    return path
