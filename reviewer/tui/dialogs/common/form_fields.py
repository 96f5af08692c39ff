"""The inputs of a form. Each has a text `value`."""

from collections.abc import Mapping
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget
from textual.widgets import Input, TextArea

from reviewer.basics.text import visible
from reviewer.tui.drawing.pieces import literal, safe


class TextInput(Input):
    def __init__(self, value: str = "", placeholder: str = "", id: str | None = None) -> None:
        super().__init__(" ".join(safe(value).split("\n")), placeholder, compact=True, select_on_focus=False, id=id)

    def on_paste(self, event: events.Paste) -> None:
        """Textual would keep only the first line."""
        event.prevent_default().stop()
        self.replace(" ".join(map(safe, event.text.splitlines())), *self.selection)


class TextBox(TextArea):
    # Ctrl+E belongs to the dialog, which opens $EDITOR with it.
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+e", "screen.external")]

    def __init__(self, value: str = "", numbered: bool = False, id: str | None = None) -> None:
        super().__init__(value, compact=True, show_line_numbers=numbered, highlight_cursor_line=numbered, id=id)
        self.add_class("has-undo")

    @property
    def value(self) -> str:
        return self.text

    def get_line(self, line_index: int) -> Text:
        """A control character stays in the text, but is drawn as one harmless symbol."""
        line = super().get_line(line_index)
        if visible(line.plain) != line.plain:
            line.plain = "".join(sign if visible(sign) == sign else "\ufffd" for sign in line.plain)
        return line


class Choice(Widget, can_focus=True):
    """One of a few values, each with the words that describe it.

    Textual's Select opens a list on Enter, Up and Down, which a form needs for saving and for moving between fields.
    """

    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("right,space,l", "step(1)"), Binding("left,h", "step(-1)")]

    value = reactive("", layout=True)

    def __init__(self, options: Mapping[str, str], value: str | None = None) -> None:
        super().__init__()
        self._options = options
        self.value = value if value is not None and value in options else next(iter(options))

    def render(self) -> Content:
        return literal(f"◂ {self._options[self.value]} ▸")

    def action_step(self, step: int) -> None:
        values = list(self._options)
        self.value = values[(values.index(self.value) + step) % len(values)]

    def on_click(self, event: events.Click) -> None:
        self.action_step(-1 if event.x < 2 else 1)
