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
from reviewer.tui.widgets.bar import Bar, key_hints, press
from reviewer.tui.widgets.virtual_pane import Clicked


class Dialog(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "leave")]

    def __init__(self, heading: str) -> None:
        super().__init__()
        self.heading = heading
        self._error = Static(classes="error")
        self._warned_about: object = None
        self._told_of_change_at: float | None = None

    def box(self, *contents: Widget, keys: Sequence[tuple[str, str]], tall: bool = False) -> Widget:
        hints = Bar(lambda width: [key_hints(keys, width)], "keys")
        box = VerticalScroll(*contents, self._error, hints, classes="box tall" if tall else "box", can_focus=False)
        box.border_title = literal(self.heading)
        return box

    def refuse(self, reason: str) -> None:
        self._error.update(literal(reason))
        self._error.display = True
        self._error.scroll_visible(animate=False)

    def typing(self) -> object:
        """What would be lost by leaving, or None."""
        return None

    def unsaved_text(self) -> str:
        return str(self.typing() or "")

    def may_leave(self) -> bool:
        if (typed := self.typing()) is None or typed == self._warned_about:
            return True
        self._warned_about = typed
        self.refuse("What you typed is not saved. Press the same key again to discard it.")
        return False

    def close(self) -> None:
        if self.is_current:  # a key pressed twice must not close the screen below as well
            self.dismiss()

    def finish(self, work: Callable[[], Screen[Any] | None]) -> None:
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
        """The next save goes over someone's change, so a held or doubled key must not be that save."""
        told_at = self._told_of_change_at
        return told_at is not None and not cast(OrderedKeysApp, self.app).presses.came_after(told_at)

    def action_leave(self) -> None:
        if self.may_leave():
            self.close()

    def on_clicked(self, clicked: Clicked) -> None:
        press(self.app, clicked.link)
