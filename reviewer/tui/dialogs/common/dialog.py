"""What all dialogs share: a titled box, a line of keys, and a place for the reason that something was refused."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, cast

from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen, Screen
from textual.widget import Widget
from textual.widgets import Static

from reviewer.basics.errors import UserError
from reviewer.review.suite_editing import ChangedMeanwhile
from reviewer.tui.drawing.pieces import literal
from reviewer.tui.terminal.keyboard import OrderedKeysApp
from reviewer.tui.terminal.presses import now
from reviewer.tui.widgets.bar import KeyHint, KeyHintBar
from reviewer.tui.widgets.holds_typing import HoldsTyping

NextScreen = Screen[Any] | None  # what to open once a dialog has closed


class Dialog(HoldsTyping, ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "leave")]

    def __init__(self, heading: str) -> None:
        super().__init__()
        self.heading = heading
        self._error = Static(classes="error")
        self._told_of_change_at: float | None = None

    def box(self, *contents: Widget, keys: Sequence[KeyHint], tall: bool = False) -> Widget:
        hints = KeyHintBar(keys)
        box = VerticalScroll(*contents, self._error, hints, classes="box tall" if tall else "box", can_focus=False)
        box.border_title = literal(self.heading)
        return box

    def refuse(self, reason: str) -> None:
        self._error.update(literal(reason))
        self._error.display = True
        self._error.scroll_visible(animate=False)

    def warn_of_loss(self) -> None:
        self.refuse("What you typed is not saved. Press the same key again to discard it.")

    def close(self) -> None:
        if self.is_current:  # a key pressed twice must not close the screen below as well
            self.dismiss()

    def finish(self, work: Callable[[], NextScreen]) -> None:
        """Closes if the work is done, and opens the dialog that it returns. If it is refused, says why and stays."""
        if not self.is_current or self._warning_is_unread():
            return
        try:
            following = work()
        except UserError as error:
            self.refuse(str(error))
            self._told_of_change_at = now() if isinstance(error, ChangedMeanwhile) else None
            return
        self.close()
        if following is not None:
            self.app.push_screen(following)

    def _warning_is_unread(self) -> bool:
        """After a warning, the next save overwrites someone's change. A held or doubled key must not be that save."""
        told_at = self._told_of_change_at
        return told_at is not None and not cast(OrderedKeysApp, self.app).presses.came_after(told_at)

    def action_leave(self) -> None:
        if self.may_leave():
            self.close()
