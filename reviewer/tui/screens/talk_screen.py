"""Type as the human, watch the agent answer, and keep the conversation as a case."""

from typing import ClassVar, cast

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.worker import Worker

from reviewer.basics.errors import UserError
from reviewer.basics.text import one_line
from reviewer.model.address import CaseAddress
from reviewer.model.suite import Route, Rule
from reviewer.review import suite_editing
from reviewer.running.talk import Talk
from reviewer.tui.dialogs.common.form import Field, Form, Values
from reviewer.tui.dialogs.common.form_fields import Choice, TextInput
from reviewer.tui.dialogs.editing.suite_forms import ROUTES
from reviewer.tui.drawing.pieces import Piece, joined
from reviewer.tui.panes.conversation.conversation_panes import Conversation
from reviewer.tui.panes.conversation.conversation_view import ConversationView
from reviewer.tui.state.cursor import Cursor
from reviewer.tui.state.session import Session
from reviewer.tui.widgets.bar import Bar, key_hints, press, wrap
from reviewer.tui.widgets.virtual_pane import Clicked

_KEYS = [("Enter", "send"), ("Ctrl+S", "save as a case"), ("PageUp", "scroll"), ("Esc", "stop or leave")]


class TalkScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "leave"),
        Binding("enter", "send"),
        Binding("ctrl+s", "save"),
        Binding("ctrl+o", "fold"),
        Binding("pageup", "turn(-1)"),
        Binding("pagedown", "turn(1)"),
    ]

    def __init__(self, session: Session, rule: Rule, talk: Talk) -> None:
        super().__init__()
        self._session, self._rule, self._talk = session, rule, talk
        self._conversation = Conversation()
        self._typed = TextInput(placeholder="Type as the human", id="said")
        self._answering: Worker[None] | None = None
        self._notice = self._reminder = Piece(f"Rule {rule.id}: {one_line(rule.text, 400)}", "dim")
        self._status = Bar(lambda width: wrap([self._notice], width, 4), "status")
        self._warned_about: object = None
        self._saved = self._unfolded = False

    def compose(self) -> ComposeResult:
        heading = joined([Piece("Talk", "bold"), Piece(self._talk.agent.name, "agent"), Piece("live", "live bold")])
        yield Bar(lambda width: [heading], "header")
        yield from (self._conversation, self._typed, self._status)
        yield Bar(lambda width: [key_hints(_KEYS, width)], "keys")

    def on_mount(self) -> None:
        self.set_focus(self._typed)
        self.set_interval(1 / 25, lambda: self._repaint() if self._answering else None)
        self._repaint()

    def on_screen_resume(self) -> None:
        if self._saved and self.is_current:
            self.dismiss()

    def on_input_submitted(self) -> None:
        self.action_send()

    def on_clicked(self, clicked: Clicked) -> None:
        press(self.app, clicked.link)

    def on_resize(self) -> None:
        self._repaint()

    def action_send(self) -> None:
        if self._answering:
            self._tell("The agent is still answering. Esc stops it.")
        else:
            text, self._typed.value, self._notice = self._typed.value, "", self._reminder
            self._status.repaint()
            self._answering = self.run_worker(self._say(text))

    def action_turn(self, direction: int) -> None:
        self._conversation.turn_page(direction)

    def action_fold(self) -> None:
        self._unfolded = not self._unfolded
        self._repaint()

    def unsaved_text(self) -> str:
        return "\n".join([*self._talk.said, self._typed.value]).strip()

    def may_leave(self) -> bool:
        typed = (len(self._talk.said), self._typed.value.strip(), self._answering)
        if not any(typed) or typed == self._warned_about:
            return True
        self._warned_about = typed
        self._tell("This talk is not saved. Ctrl+S keeps it as a case, and the same key again discards it.")
        return False

    def action_leave(self) -> None:
        if self._answering:
            self._answering.cancel()
        elif self.is_active and self.may_leave():
            self.dismiss()

    async def action_save(self) -> None:
        if self._answering or not self._talk.said:
            self._tell(
                "Wait for the answer first." if self._answering else "Say something first: a case needs a message."
            )
            return
        if self._typed.value.strip():
            self._tell("Your last message is not sent yet. Enter sends it, and Ctrl+U clears it.")
            return
        fields: dict[str, Field] = {
            "Expected": TextInput(placeholder="What a good answer does"),
            "Route": Choice(ROUTES),
            "Id": TextInput("talk"),
        }
        await self.app.push_screen(Form(f"Save as a case of rule {self._rule.id}", fields, self._save))

    def _save(self, values: Values) -> None:
        if not values["Expected"].strip():
            raise UserError("Say what a good answer does.")
        case = self._talk.as_case(values["Id"], values["Expected"].strip(), cast(Route, values["Route"]))
        case = suite_editing.add_case(self._session.workspace, self._rule.id, case)
        self._session.go(Cursor(self._rule.id, case.id))
        self._session.say(f"Saved as case {CaseAddress.of(self._rule.id, case.id)}. Press r to run it.", "kept")
        self._saved = True

    async def _say(self, text: str) -> None:
        said = len(self._talk.said)
        try:
            await self._talk.say(text)
        except UserError as error:
            self._tell(str(error))
        finally:
            self._answering = None
            if len(self._talk.said) == said:
                self._typed.value = f"{text} {self._typed.value}".strip()
                self._typed.cursor_position = len(self._typed.value)
            if self.is_attached:
                self._repaint()

    def _tell(self, text: str) -> None:
        self._notice = Piece(text, "caution")
        self._status.repaint()

    def _repaint(self) -> None:
        scene = ConversationView.of_live(self._session.workspace.suite, self._talk.live)
        scene.looks_at, scene.compact = self._rule.looks_at, self.app.size.height < 34
        scene.unfolded, scene.fold_key = self._unfolded, "Ctrl+O"
        self._conversation.show(scene, len(self._talk.live.messages), "Talk")
