"""The agent's own message, filled in, to be put right. What is typed for one message stays while another is shown."""

from collections.abc import Callable
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Label, Static

from reviewer.basics.errors import UserError
from reviewer.basics.text import one_line
from reviewer.model.corrected_answer import AgentMessage, agent_messages
from reviewer.model.transcript import text_of
from reviewer.review.corrections import what_it_does
from reviewer.review.marking import Mark
from reviewer.tui.dialogs.common.dialog import Dialog
from reviewer.tui.dialogs.common.form_fields import Choice, TextBox
from reviewer.tui.dialogs.remarks.answer_drafts import AnswerDraft, correction_from, draft_of
from reviewer.tui.dialogs.remarks.correction_subject import CorrectionSubject
from reviewer.tui.drawing.pieces import literal
from reviewer.tui.widgets.bar import KeyHint
from reviewer.workspace.contents import Contents

_KEYS = [
    KeyHint("Ctrl+S", "save"),
    KeyHint("Ctrl+A", "select all"),
    KeyHint("Ctrl+T", "words/call"),
    KeyHint("Tab", "field"),
    KeyHint("Esc", "cancel"),
]


class _Place(NamedTuple):
    subject: CorrectionSubject
    message: AgentMessage


class CorrectionForm(Dialog):
    DEFAULT_CSS = """
    CorrectionForm .line { height: auto; }
    CorrectionForm .grows { height: 1fr; min-height: 3; padding-top: 1; }
    CorrectionForm .grows.data { height: 2fr; }
    CorrectionForm .grows TextArea { height: 100%; scrollbar-size-vertical: 1; }
    CorrectionForm Label { width: 9; color: $foreground 70%; }
    CorrectionForm Horizontal:focus-within Label { color: $primary; text-style: bold; }
    CorrectionForm #asked { width: 1fr; max-height: 2; color: $foreground 70%; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "save"),
        Binding("ctrl+t", "words_or_call"),
        Binding("ctrl+a", "select_all", priority=True),
        Binding("down,enter", "app.focus_next"),
        Binding("up", "app.focus_previous"),
    ]

    def __init__(
        self, contents: Contents, subjects: dict[str, CorrectionSubject], save: Callable[[Mark], None]
    ) -> None:
        """`subjects` go by the words that describe them. It opens on the first."""
        super().__init__("Put it right: what should the agent have sent?")
        self._contents, self._subjects, self._save = contents, subjects, save
        self._places = {name: _Place(subject, subject.opens_at()) for name, subject in subjects.items()}
        self._place = next(iter(self._places.values()))
        self._at_first: dict[_Place, AnswerDraft] = {}
        self._drafts: dict[_Place, AnswerDraft] = {}
        self._warned_of = ""
        self._on = Choice({name: name for name in subjects})
        self._messages = {name: _message_choice(place) for name, place in self._places.items()}
        self._sends = Choice({"words": "Words to the human", "calls": "A tool call, with any words beside it"})
        self._route = Choice({"agent": "The agent goes on", "person": "It goes to a person"})
        self._asked = Static(id="asked")
        self._words, self._calls, self._profile = TextBox(id="words"), TextBox(id="calls"), TextBox(id="new-profile")

    def compose(self) -> ComposeResult:
        yield self.box(
            Horizontal(Label("On"), self._on, classes="line"),
            Horizontal(Label("Message"), *self._messages.values(), classes="line"),
            Horizontal(Label("Human"), self._asked, classes="line"),
            Horizontal(Label("Sends"), self._sends, classes="line"),
            Horizontal(Label("Route"), self._route, classes="line"),
            Horizontal(Label("Reply"), self._words, classes="grows"),
            Horizontal(Label("Call"), self._calls, classes="grows data"),
            Horizontal(Label("Profile"), self._profile, classes="grows data"),
            keys=_KEYS,
            tall=True,
        )

    def on_mount(self) -> None:
        self._on.can_focus = len(self._subjects) > 1
        self._show(self._place)
        self._focus_on_text()
        for choice in (self._on, *self._messages.values()):
            self.watch(choice, "value", self._show_chosen, init=False)
        self.watch(self._sends, "value", self._show_fields, init=False)

    def _show_chosen(self) -> None:
        self._drafts[self._place] = self._typed
        subject = self._subjects[self._on.value]
        self._show(_Place(subject, subject.messages[int(self._messages[self._on.value].value)]))

    def _show(self, place: _Place) -> None:
        self._place = place
        subject, message = place
        draft = self._drafts.get(place) or draft_of(self._contents, subject.run, message, subject.earlier(message))
        self._at_first.setdefault(place, draft)
        self._words.text, self._calls.text, self._profile.text = draft.words, draft.calls, draft.profile
        self._sends.value, self._route.value = draft.sends, draft.route or "agent"
        if place not in self._drafts:
            self._at_first[place] = self._typed  # a text box evens out line endings
        said = [each for each in subject.run.messages[: message.place] if each.get("role") == "user"]
        self._asked.update(literal(one_line(text_of(said[-1].get("content")), 130) if said else ""))
        self._show_fields()

    def _show_fields(self) -> None:
        self._error.display = False  # it was about what was shown before
        first, calls = self._at_first[self._place], self._sends.value == "calls"
        shown = {self._calls: calls, self._route: first.route and not calls, self._profile: first.profile and not calls}
        for field, is_shown in shown.items():
            field.query_ancestor(Horizontal).display = bool(is_shown)
        for name, choice in self._messages.items():
            choice.display = name == self._on.value

    def _focus_on_text(self) -> None:
        self.set_focus(self._calls if self._sends.value == "calls" else self._words)

    @property
    def _typed(self) -> AnswerDraft:
        route = self._route.value if self._at_first[self._place].route else ""
        return AnswerDraft(self._sends.value, self._words.text, self._calls.text, self._profile.text, route)

    def _edited(self) -> dict[_Place, AnswerDraft]:
        drafts = self._drafts | {self._place: self._typed} if self._at_first else {}
        return {place: draft for place, draft in drafts.items() if draft[1:] != self._at_first[place][1:]}

    def unsaved_state(self) -> object:
        return self._edited() or None

    def unsaved_text(self) -> str:
        pairs = (zip(draft, self._at_first[place], strict=True) for place, draft in self._edited().items())
        return "\n".join(now for fields in pairs for now, before in fields if now != before)

    def action_words_or_call(self) -> None:
        self._sends.action_step(1)
        self._show_fields()
        self._focus_on_text()

    def action_select_all(self) -> None:
        if isinstance(self.focused, TextBox):
            self.focused.select_all()

    def action_save(self) -> None:
        self.finish(self._save_typed)

    def _save_typed(self) -> None:
        subject, message = self._place
        has_profile = bool(self._at_first[self._place].profile)
        mark = subject.mark(correction_from(subject.run, message, self._typed, has_profile))
        loss, warned_of = self._what_would_be_lost(), self._warned_of
        self._warned_of = loss
        if loss and loss != warned_of:
            raise UserError(f"{loss} Press Ctrl+S again to save this one.")
        self._save(mark)

    def _what_would_be_lost(self) -> str:
        subject, message = self._place
        if others := [place for place in self._edited() if place != self._place]:
            return f"What you typed for turn {others[0].message.turn} of {others[0].subject.name} would be lost."
        if replaced := subject.replaced_by(message):
            what = f"{what_it_does(subject.run, replaced)} in turn {replaced.turn}"
            return f"A run has one correction under each rule, so this replaces yours of {what}."
        return ""


def _message_choice(place: _Place) -> Choice:
    run, options = place.subject.run, {}
    for index, message in enumerate(place.subject.messages):
        in_turn = len(agent_messages(run, message.turn))
        which = f", message {message.number} of {in_turn}" if in_turn > 1 else ""
        options[str(index)] = f"Turn {message.turn}{which}: {what_it_does(run, message)}"
    return Choice(options, str(place.subject.messages.index(place.message)))
