"""The app: its themes, its first screen, and the keys that work on every screen."""

from collections.abc import Iterable
from typing import Any, ClassVar

from rich.text import Text
from textual import on
from textual.app import SuspendNotSupported, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen

from reviewer.tui.drawing import themes
from reviewer.tui.drawing.links import KeyClicked
from reviewer.tui.drawing.pieces import safe
from reviewer.tui.screens.review.review_screen import ReviewScreen
from reviewer.tui.state.session import Session
from reviewer.tui.terminal import signals
from reviewer.tui.terminal.crashes import hide_locals
from reviewer.tui.terminal.keyboard import OrderedKeysApp
from reviewer.tui.widgets.holds_typing import HoldsTyping


class ReviewerApp(OrderedKeysApp):
    CSS_PATH = "app.tcss"
    TITLE = "reviewer"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+z", "stop_until_resumed", show=False, priority=True)]

    def __init__(self, session: Session) -> None:
        super().__init__(session.presses)
        self.session = session
        hide_locals(self.console)
        self.register_theme(themes.DARK)
        self.register_theme(themes.LIGHT)
        wanted = themes.remembered()
        self.theme = wanted if wanted in self.available_themes else themes.DARK.name

    def run_in_terminal(self) -> None:
        with signals.ending_on_signals(self._end_on_signal):
            self.run()

    def get_default_screen(self) -> Screen[None]:
        return ReviewScreen(self.session)

    def on_mount(self) -> None:
        self.watch(self, "theme", themes.remember, init=False)
        self.app_resume_signal.subscribe(self, lambda _: self.refresh(layout=True))

    async def action_quit(self) -> None:
        """Ctrl+Q works everywhere, so any screen that holds typing gets to warn first."""
        willing = [screen.may_leave() for screen in self._screens_with_typing()]
        if all(willing):
            self.exit()

    def _screens_with_typing(self) -> list[HoldsTyping]:
        return [screen for screen in self.screen_stack if isinstance(screen, HoldsTyping)]

    @on(KeyClicked)
    def press_clicked_key(self, clicked: KeyClicked) -> None:
        self.simulate_key(clicked.key)

    def _end_on_signal(self, status: int) -> None:
        """There is no time to warn, so what was typed and not saved is left in the terminal."""
        typed = [screen.unsaved_text() for screen in self._screens_with_typing()]
        unsaved = "\n".join(filter(None, typed))
        message = Text(safe(f"What you typed was not saved:\n{unsaved}")) if unsaved else None
        self.exit(return_code=status, message=message)

    def action_stop_until_resumed(self) -> None:
        try:
            signals.stop_until_resumed(self)
        except SuspendNotSupported:
            self.notify("The app cannot be suspended here. Ctrl+Q quits, and every verdict is already saved.")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """In a text box, Ctrl+Z is undo."""
        return not (action == "stop_until_resumed" and self.focused and self.focused.has_class("has-undo"))

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if isinstance(screen, ReviewScreen):
            yield from screen.palette_commands()
        yield SystemCommand("Choose a theme", "Any of Textual's themes", self.action_change_theme)
