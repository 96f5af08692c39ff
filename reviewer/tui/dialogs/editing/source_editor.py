"""Edits a suite file as YAML, here or in $EDITOR. Nothing reaches the file until it is free of mistakes."""

import signal
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult, SuspendNotSupported
from textual.binding import Binding, BindingType

from reviewer.basics.errors import UserError
from reviewer.basics.text import decode
from reviewer.tui.dialogs.common.dialog import Dialog
from reviewer.tui.dialogs.common.form_fields import TextBox
from reviewer.tui.dialogs.editing.editor_command import editor_command, users_editor
from reviewer.tui.terminal.signals import handling
from reviewer.tui.widgets.bar import KeyHint


class SourceEditor(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+s", "save"), Binding("ctrl+e", "external")]

    def __init__(self, path: Path, text: str, line: int, save: Callable[[str], None], busy: bool) -> None:
        """The app stands still while $EDITOR is open, so that does not start by itself if the app is `busy`."""
        super().__init__(path.name)
        self._line, self._save, self._busy = line, save, busy
        self._area = TextBox(text, numbered=True, id="source")
        self._at_first = self._area.text

    def compose(self) -> ComposeResult:
        keys = [KeyHint("Ctrl+S", "save"), KeyHint("Ctrl+E", "$EDITOR"), KeyHint("Esc", "cancel")]
        yield self.box(self._area, keys=keys, tall=True)

    def on_mount(self) -> None:
        self.set_focus(self._area)
        self._area.move_cursor((self._line - 1, 0))
        outside = users_editor() and not self._busy
        self.call_after_refresh(self.action_external if outside else self._area.scroll_cursor_visible)

    def unsaved_state(self) -> object:
        return self._area.text if self._area.text != self._at_first else None

    def action_save(self) -> None:
        changed = self.unsaved_state() is not None
        self.finish(lambda: self._save(self._area.text) if changed else None)

    def action_external(self) -> None:
        try:
            text, status = self._edited_outside()
        except UserError as error:
            self.refuse(str(error))
            return
        self._area.load_text(text)
        self._area.move_cursor((self._line - 1, 0))
        if status:
            self.refuse(f"The editor ended with status {status}, so nothing is saved yet.")
        else:
            self.action_save()

    def _edited_outside(self) -> tuple[str, int]:
        if not (editor := users_editor()):
            raise UserError("Set the EDITOR environment variable to use an editor of your own.")
        try:
            with tempfile.TemporaryDirectory() as folder:
                copy = Path(folder, self.heading)
                copy.write_bytes(self._area.text.encode(errors="backslashreplace"))
                status = self._run(editor_command(editor, copy, self._line))
                data = copy.read_bytes()
        except (OSError, ValueError) as error:
            raise UserError(f"Could not run {editor!r}: {error}. Check EDITOR, or edit here.") from error
        return decode(data, errors="replace"), status

    def _run(self, command: list[str]) -> int:
        try:
            # Ctrl+C is meant for the editor, but the terminal sends it to both programs.
            with self.app.suspend(), handling(signal.SIGINT, lambda *_: None):
                try:
                    outcome: int | OSError = subprocess.call(command)
                except OSError as error:
                    outcome = error  # raised only once the app has the terminal back
        except SuspendNotSupported:
            outcome = subprocess.call(command, stdin=subprocess.DEVNULL)
        if isinstance(outcome, OSError):
            raise outcome
        return outcome
