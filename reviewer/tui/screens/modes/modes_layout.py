"""The panes of the screen, and keeping them up to date."""

from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from textual import on
from textual.app import ComposeResult
from textual.screen import Screen

from reviewer.basics.errors import UserError
from reviewer.basics.text import count
from reviewer.tui.dialogs.remarks.note_fields import modes_in_view
from reviewer.tui.drawing.pieces import Piece, joined
from reviewer.tui.screens.modes.mode_panes import ModeListPane, RowClicked, detail_blocks, key_hints
from reviewer.tui.screens.modes.mode_rows import ModeList
from reviewer.tui.state.session import Session
from reviewer.tui.widgets.bar import Bar, NoticeBar, fit_hints
from reviewer.tui.widgets.text_pane import TextPane


class ModesLayout(Screen[None]):
    DEFAULT_CSS = "ModesLayout #modes { height: 1fr; } ModesLayout #detail { height: 28%; min-height: 5; }"
    heading = "Notes and failure modes"

    def __init__(self, session: Session, listed: ModeList) -> None:
        super().__init__()
        self._session, self._workspace, self._list = session, session.workspace, listed
        self._pane, self._detail = ModeListPane(listed), TextPane(id="detail")
        self._status = NoticeBar(Piece(""), most_lines=3)
        self._keys = Bar(lambda width: [fit_hints(key_hints(listed.row), width)], "keys")
        self._revision = -1

    def compose(self) -> ComposeResult:
        title = joined([Piece(self._workspace.suite.name, "bold"), self.heading])
        yield from (Bar(lambda width: [title], "header"), self._pane, self._detail, self._status, self._keys)

    def on_mount(self) -> None:
        self.set_interval(1, self.repaint)  # a colleague's work may arrive
        self.repaint()

    def say(self, text: str, style: str = "") -> None:
        self._status.notice = Piece(text, style)

    def repaint(self) -> None:
        if self._revision != self._workspace.revision:
            self._revision = self._workspace.revision
            self._list.rebuild(modes_in_view(self._session))
        modes, row = self._list.modes, self._list.row
        whose = "Blind mode: only your own" if self._session.queue.blind else ""
        self._pane.set_titles(f"{count(len(modes.ranked), 'failure mode')} in {count(modes.runs, 'run')}", whose)
        self._pane.repaint()
        self._keys.repaint()
        try:
            self._detail.show(detail_blocks(self._workspace, self._list), row.key if row else None)
        except UserError as error:  # a stored file changed under us
            self.say(str(error), "caution")

    @on(RowClicked)
    def go_to_clicked_row(self, clicked: RowClicked) -> None:
        self._list.place = clicked.target
        self.repaint()


Layout = TypeVar("Layout", bound=ModesLayout)
Arguments = ParamSpec("Arguments")


def modes_action(
    method: Callable[Concatenate[Layout, Arguments], Screen[Any] | None],
) -> Callable[Concatenate[Layout, Arguments], Awaitable[None]]:
    """Opens the dialog that the method returns, or says why it refused."""

    @wraps(method)
    async def action(screen: Layout, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        screen.say("")
        try:
            if opened := method(screen, *args, **kwargs):
                await screen.app.push_screen(opened)
        except UserError as error:
            screen.say(str(error), "caution")
        screen.repaint()

    return action
