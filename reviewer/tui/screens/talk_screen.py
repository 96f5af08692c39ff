"""Type as the human, watch the agent answer, and keep the conversation as a case."""

from dataclasses import dataclass
from typing import ClassVar, cast

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.reactive import var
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
from reviewer.tui.panes.clicks import FoldClicked
from reviewer.tui.panes.conversation.conversation_panes import ConversationPanes
from reviewer.tui.panes.conversation.conversation_view import ConversationView
from reviewer.tui.state.cursor import Cursor
from reviewer.tui.state.session import Session
from reviewer.tui.widgets.bar import Bar, KeyHint, KeyHintBar, NoticeBar
from reviewer.tui.widgets.holds_typing import HoldsTyping
from reviewer.tui.widgets.window_size import is_short

_KEYS = [
    KeyHint("Enter", "send"),
    KeyHint("Ctrl+S", "save as a case"),
    KeyHint("PageUp", "scroll"),
    KeyHint("Ctrl+O", "unfold"),
    KeyHint("Esc", "stop or leave"),
]


class TalkScreen(HoldsTyping, Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "leave"),
        Binding("enter", "send"),
        Binding("ctrl+s", "save"),
        Binding("ctrl+o", "fold"),
        Binding("pageup", "turn_page(-1)"),
        Binding("pagedown", "turn_page(1)"),
    ]

    unfolded = var(False, init=False)

    @dataclass
    class AnswerEnded(Message):
        unanswered: str | None  # the human's message, if it got no answer
        error: str

    def __init__(self, session: Session, rule: Rule, talk: Talk) -> None:
        super().__init__()
        self._session, self._rule, self._talk = session, rule, talk
        self._conversation = ConversationPanes()
        self._typed = TextInput(placeholder="Type as the human", id="said")
        self._answering: Worker[None] | None = None
        self._reminder = Piece(f"Rule {rule.id}: {one_line(rule.text, 400)}", "dim")
        self._status = NoticeBar(self._reminder, most_lines=4)
        self._saved = False
        self._folds: dict[int, bool] = {}
        result = session.result
        self._earlier = result.case.context if result and result.case.turns else []

    def compose(self) -> ComposeResult:
        heading = joined([Piece("Talk", "bold"), Piece(self._talk.agent.name, "agent"), Piece("live", "live bold")])
        yield Bar(lambda width: [heading], "header")
        yield from (self._conversation, self._typed, self._status)
        yield KeyHintBar(_KEYS)

    def on_mount(self) -> None:
        self.set_focus(self._typed)
        self.set_interval(1 / 25, self._frame)
        self._repaint()

    async def on_unmount(self) -> None:
        await self._talk.close()

    def on_screen_resume(self) -> None:
        if self._saved and self.is_current:
            self.dismiss()

    def _frame(self) -> None:
        if self._answering:
            self._repaint()

    def on_resize(self) -> None:
        self._repaint()

    @on(TextInput.Submitted)
    def action_send(self) -> None:
        if self._answering:
            self._tell("The agent is still answering. Esc stops it.")
        else:
            self._answering = self._ask_agent(self._typed.value)
            self._typed.value = ""
            self._status.notice = self._reminder

    def action_turn_page(self, direction: int) -> None:
        self._conversation.turn_page(direction)

    def action_fold(self) -> None:
        self._folds.clear()
        self.unfolded = not self.unfolded

    @on(FoldClicked)
    def fold_clicked_entry(self, clicked: FoldClicked) -> None:
        self._folds[clicked.target] = not self._folds.get(clicked.target, self.unfolded)
        self._repaint()

    def watch_unfolded(self) -> None:
        self._repaint()

    def unsaved_text(self) -> str:
        return "\n".join([*self._talk.said, self._typed.value]).strip()

    def unsaved_state(self) -> object:
        state = (len(self._talk.said), self._typed.value.strip(), self._answering)
        return state if any(state) else None

    def warn_of_loss(self) -> None:
        to_keep = self._why_not_save() or "Ctrl+S saves it as a case."
        self._tell(f"This talk is not saved. {to_keep} To discard it, press the key that you just pressed again.")

    def action_leave(self) -> None:
        if self._answering:
            self._answering.cancel()
        elif self.is_active and self.may_leave():
            self.dismiss()

    async def action_save(self) -> None:
        if reason := self._why_not_save():
            self._tell(reason)
        else:
            await self.app.push_screen(self._case_form())

    def _why_not_save(self) -> str:
        if self._answering:
            return "The agent is still answering."
        if self._typed.value.strip():
            return "Your message is not sent yet: Enter sends it, and Ctrl+U clears it."
        return "" if self._talk.said else "Say something first: a case needs a message."

    def _case_form(self) -> Form:
        fields: dict[str, Field] = {
            "Expected": TextInput(placeholder="What a good answer does"),
            "Hand-over": Choice(ROUTES),
            "Id": TextInput("talk"),
        }
        return Form(f"Save as a case of rule {self._rule.id}", fields, self._save)

    def _save(self, values: Values) -> None:
        if not values["Expected"].strip():
            raise UserError("Say what a good answer does.")
        case = self._talk.as_case(values["Id"], values["Expected"].strip(), cast(Route, values["Hand-over"]))
        case = suite_editing.add_case(self._session.workspace, self._rule.id, case)
        self._session.go(Cursor(self._rule.id, case.id))
        self._session.say(f"Saved as case {CaseAddress.of(self._rule.id, case.id)}. Press r to run it.", "kept")
        self._saved = True

    @work(description="an answer")
    async def _ask_agent(self, text: str) -> None:
        unanswered: str | None = text
        reason = ""
        try:
            await self._talk.say(text)
            unanswered = None
        except UserError as error:
            reason = str(error)
        finally:  # also when Esc cancels it
            self.post_message(self.AnswerEnded(unanswered, reason))

    @on(AnswerEnded)
    def end_answer(self, ended: AnswerEnded) -> None:
        """A message that got no answer goes back into the field, to be sent again."""
        self._answering = None
        # What was said while it was answering no longer holds.
        self._status.notice = Piece(ended.error, "caution") if ended.error else self._reminder
        if ended.unanswered is not None:
            self._typed.value = f"{ended.unanswered} {self._typed.value}".strip()
            self._typed.cursor_position = len(self._typed.value)
        self._repaint()

    def _tell(self, text: str) -> None:
        self._status.notice = Piece(text, "caution")

    def _repaint(self) -> None:
        view = ConversationView.of_live(self._session.workspace.suite, self._talk.live)
        view.looks_at, view.compact = self._rule.looks_at, is_short(self.app)
        view.unfolded, view.fold_key = self.unfolded, "Ctrl+O"
        view.folds, view.context = self._folds, self._earlier
        self._conversation.show(view, len(self._talk.live.messages), "Talk")
