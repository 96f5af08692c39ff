"""A form. It stays open, with all that was typed, for as long as saving it is refused."""

from collections.abc import Callable, Mapping
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Label, Static

from reviewer.tui.dialogs.common.dialog import Dialog, NextScreen
from reviewer.tui.dialogs.common.form_fields import Choice, TextBox, TextInput
from reviewer.tui.drawing.pieces import literal
from reviewer.tui.widgets.bar import KeyHint

Field = TextInput | TextBox | Choice
Values = dict[str, str]


class Form(Dialog):
    """`fields` and the values given to `save` go by their labels. `save` may return the dialog that follows."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s,enter", "save"),
        Binding("down", "app.focus_next"),
        Binding("up", "app.focus_previous"),
    ]

    def __init__(
        self,
        heading: str,
        fields: Mapping[str, Field],
        save: Callable[[Values], NextScreen],
        note: str = "",
        verb: str = "save",
    ) -> None:
        super().__init__(heading)
        self._fields, self._save, self._note, self._verb = fields, save, note, verb
        self._at_first = self.values

    @property
    def values(self) -> Values:
        return {label: field.value for label, field in self._fields.items()}

    def compose(self) -> ComposeResult:
        note = [Static(literal(self._note), classes="note")] if self._note else []
        rows = [Horizontal(Label(label), field, classes="row") for label, field in self._fields.items()]
        kinds = {type(field) for field in self._fields.values()}
        keys = [KeyHint("Ctrl+S" if TextBox in kinds else "Enter", self._verb)]
        if len(rows) > 1:
            keys.append(KeyHint("Tab", "next field"))
        if Choice in kinds:
            keys.append(KeyHint("Space", "next choice"))
        yield self.box(*note, *rows, keys=[*keys, KeyHint("Esc", "cancel")])

    def on_mount(self) -> None:
        self.set_focus(next(iter(self._fields.values()), None))

    def unsaved_state(self) -> object:
        typed = (label for label, field in self._fields.items() if not isinstance(field, Choice))
        changed = any(self.values[label] != self._at_first[label] for label in typed)
        return self.values if changed and self._verb == "save" else None

    def unsaved_text(self) -> str:
        if self.unsaved_state() is None:
            return ""
        return "\n".join(f"{label}: {text}" for label, text in self.values.items() if text != self._at_first[label])

    @on(TextInput.Submitted)
    def save_on_enter(self) -> None:
        self.action_save()

    def action_save(self) -> None:
        self.finish(lambda: self._save(self.values))
