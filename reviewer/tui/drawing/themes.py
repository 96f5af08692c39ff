"""The two themes, and the named styles that pieces of text use, worked out for whichever theme is on."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_state_path
from rich.style import Style
from textual.app import App
from textual.color import Color
from textual.theme import Theme

DARK = Theme(
    name="reviewer-dark",
    primary="#7aa7f0",
    secondary="#c3a2f2",
    accent="#6fcfd6",
    success="#83cf8c",
    warning="#e8bd6b",
    error="#f2818b",
    foreground="#dde2ec",
    background="#161a22",
    surface="#1c212c",
    panel="#262d3b",
)
LIGHT = Theme(
    name="reviewer-light",
    primary="#2457b8",
    secondary="#7340b5",
    accent="#0b6f78",
    success="#1b7332",
    warning="#8a5a00",
    error="#bb2233",
    foreground="#20242c",
    background="#fbfaf7",
    surface="#f2f0ea",
    panel="#e5e2d9",
    dark=False,
)


class Palette(dict[str, Style]):
    """Styles by name. Several names with spaces between them are laid over each other."""

    def __missing__(self, names: str) -> Style:
        self[names] = Style.combine([Style(), *(self.get(name, Style()) for name in names.split())])
        return self[names]


_palettes: dict[str, Palette] = {}


def palette(app: App[Any]) -> Palette:
    if app.theme not in _palettes:
        _palettes[app.theme] = _make_palette(app.current_theme, app.theme_variables)
    return _palettes[app.theme]


def _make_palette(theme: Theme, variables: dict[str, str]) -> Palette:
    def colour(name: str) -> Color:
        return Color.parse(getattr(theme, name) or variables[name])

    def ink(name: str) -> Style:
        return Style(color=colour(name).rich_color)

    paper = colour("background")
    terminal_colours = paper.ansi is not None  # these cannot be mixed

    def wash(name: str, strength: float) -> Style:
        return Style() if terminal_colours else Style(bgcolor=paper.blend(colour(name), strength).rich_color)

    dim = Style(dim=True) if terminal_colours else Style(color=paper.blend(colour("foreground"), 0.66).rich_color)
    # Whatever a wash marks is also underlined, reversed or given a symbol, for terminals without colour.
    return Palette(
        bold=Style(bold=True),
        dim=dim,
        open=dim,
        struck=Style(strike=True),
        kept=ink("success"),
        broken=ink("error"),
        unsure=ink("warning"),
        na=dim,
        disputed=ink("secondary"),
        caution=ink("warning"),
        key=ink("primary") + Style(bold=True),
        human=ink("primary"),
        agent=ink("secondary"),
        live=ink("accent"),
        found=wash("accent", 0.25) + Style(underline=True),
        differs=wash("warning", 0.25) + Style(underline=True),
        match=wash("warning", 0.4) + Style(underline=True, bold=True),
        at_fault=wash("error", 0.25) + Style(underline=True),
        row=wash("primary", 0.2) + Style(bold=True),
        cursor=Style(reverse=True, bold=True),
    )


def remembered() -> str:
    with suppress(OSError, ValueError):
        return _file().read_text().strip()
    return DARK.name


def remember(name: str) -> None:
    with suppress(OSError):  # a theme is not worth an error message
        _file().parent.mkdir(parents=True, exist_ok=True)
        _file().write_text(name)


def _file() -> Path:
    return user_state_path("reviewer", appauthor=False) / "theme"
