"""Chooses one of many, narrowed by typing."""

from collections.abc import Callable, Mapping
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input, OptionList

from reviewer.tui.dialogs.common.dialog import Dialog, NextScreen
from reviewer.tui.dialogs.common.form_fields import TextInput
from reviewer.tui.drawing.pieces import literal
from reviewer.tui.widgets.bar import KeyHint

_MOST_SHOWN = 200


class Picker(Dialog):
    """`options` maps each value to its words. With `any_text`, what is typed is taken when nothing matches it."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "move(1)"),
        Binding("up", "move(-1)"),
        Binding("enter", "choose"),
    ]

    def __init__(
        self,
        heading: str,
        options: Mapping[str, str],
        chosen: Callable[[str], NextScreen],
        any_text: bool = False,
    ) -> None:
        super().__init__(heading)
        self._options, self._chosen, self._any_text = options, chosen, any_text
        self._typed = TextInput(placeholder="Type a name" if any_text and not options else "Type to narrow the list")
        self._list = OptionList(compact=True)
        self._list.can_focus = False
        self._shown: list[str] = []

    def compose(self) -> ComposeResult:
        yield self.box(self._typed, self._list, keys=[KeyHint("Enter", "choose"), KeyHint("Esc", "cancel")], tall=True)

    def on_mount(self) -> None:
        self.set_focus(self._typed)
        self._narrow("")

    @on(Input.Changed)
    def narrow_to_typing(self, changed: Input.Changed) -> None:
        self._narrow(changed.value.strip())

    def action_move(self, step: int) -> None:
        if self._shown:
            self._list.highlighted = ((self._list.highlighted or 0) + step) % len(self._shown)

    @on(Input.Submitted)
    @on(OptionList.OptionSelected)
    def action_choose(self) -> None:
        typed = self._typed.value.strip()
        if self._shown:
            self.finish(lambda: self._chosen(self._shown[self._list.highlighted or 0]))
        elif self._any_text and typed:
            self.finish(lambda: self._chosen(typed))
        else:
            self.refuse("Nothing matches. Type less, or press Esc.")

    def _narrow(self, typed: str) -> None:
        words = typed.casefold().split()
        matching = [value for value, text in self._options.items() if all(word in text.casefold() for word in words)]
        if typed:
            matching.sort(key=lambda value: value != typed)  # an exact match comes first
        self._shown = matching[:_MOST_SHOWN]
        self._list.set_options(literal(self._options[value]) for value in self._shown)
        self._list.highlighted = 0 if self._shown else None
