"""Asks for a failure mode: one of those in use, narrowed by typing, or a new one."""

from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Input, Label, OptionList, Static

from reviewer.basics.errors import UserError
from reviewer.basics.text import count, listed
from reviewer.model.mode_names import name_key
from reviewer.review import marking
from reviewer.review.marking import Mark
from reviewer.tui.dialogs.common.dialog import Dialog, NextScreen
from reviewer.tui.dialogs.common.form import Field, Values
from reviewer.tui.dialogs.common.form_fields import TextInput
from reviewer.tui.dialogs.remarks import note_fields
from reviewer.tui.drawing.pieces import literal
from reviewer.tui.state.session import Session
from reviewer.tui.state.verdict_saving import run_name
from reviewer.tui.widgets.bar import KeyHint
from reviewer.workspace.failure_modes import FailureMode

_MOST_SHOWN, _MOST_ROWS = 200, 8


class Picked(NamedTuple):
    name: str
    takes_off: bool = False


class ModeForm(Dialog):
    """`own` are the names that can be taken off. `fields` go below the name, and their values to `save`."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "move(1)"),
        Binding("up", "move(-1)"),
        Binding("ctrl+s,enter", "save"),
    ]

    def __init__(
        self,
        heading: str,
        modes: Sequence[FailureMode],
        save: Callable[[Picked, Values], NextScreen],
        note: str = "",
        fields: Mapping[str, Field] | None = None,
        own: Sequence[str] = (),
        new: str = "New",
    ) -> None:
        super().__init__(heading)
        self._modes, self._save, self._note, self._own, self._new = modes, save, note, own, new
        self._fields = fields or {}
        self._typed = TextInput(placeholder="Type a name, or choose with ↓" if modes else "Such as: invents a policy")
        self._list = OptionList(compact=True)
        self._list.styles.height = min(len(modes) + len(own) + 1, _MOST_ROWS)
        self._list.can_focus = False
        self._shown: list[Picked] = []
        self._shown_for: str | None = None

    def compose(self) -> ComposeResult:
        note = [Static(literal(self._note), classes="note")] if self._note else []
        rows = [Horizontal(Label(label), field, classes="row") for label, field in self._fields.items()]
        keys = [KeyHint("Enter", "save"), *([KeyHint("Tab", "next field")] if rows else []), KeyHint("Esc", "cancel")]
        yield self.box(*note, Horizontal(Label("Name"), self._typed, classes="row"), self._list, *rows, keys=keys)

    def on_mount(self) -> None:
        self.set_focus(self._typed)
        self.narrow_to_typing()

    @on(Input.Changed)
    def narrow_to_typing(self) -> None:
        typed = " ".join(self._typed.value.split())
        if typed != self._shown_for:
            options = self._options(typed)
            self._shown, self._shown_for = list(options), typed
            self._list.set_options(map(literal, options.values()))
            self._list.highlighted = 0 if typed else None

    def action_move(self, step: int) -> None:
        if self._shown:
            now = self._list.highlighted
            self._list.highlighted = (min(step, 0) if now is None else now + step) % len(self._shown)

    @on(Input.Submitted)
    @on(OptionList.OptionSelected)
    def action_save(self) -> None:
        self.narrow_to_typing()
        self.finish(lambda: self._save(self._picked(), {label: field.value for label, field in self._fields.items()}))

    def _picked(self) -> Picked:
        if self._list.highlighted is None:
            raise UserError("Type a name first.")
        return self._shown[self._list.highlighted]

    def _options(self, typed: str) -> dict[Picked, str]:
        """The very name, then those that it starts, then what was typed as a new one, then any that holds it."""
        key = name_key(typed)
        matching = [mode for mode in self._modes if key in name_key(mode.name)]
        matching.sort(key=lambda mode: (name_key(mode.name) != key, not name_key(mode.name).startswith(key)))
        options = [(Picked(mode.name), f"{mode.name} · {count(len(mode.sightings), 'run')}") for mode in matching]
        if typed and not any(name_key(mode.name) == key for mode in matching):
            starting = sum(name_key(mode.name).startswith(key) for mode in matching)
            options.insert(starting, (Picked(typed), f"{self._new}: {typed}"))
        taking_off = [(Picked(name, True), f"Take off: {name}") for name in self._own if key in name_key(name)]
        return dict(options[:_MOST_SHOWN] + taking_off)


def tag_form(session: Session) -> ModeForm:
    subjects, workspace = note_fields.Subjects(session, session.follows_break), session.workspace
    here = subjects.first.run
    said = note_fields.notes_in_view(session, here)
    waiting = [note.turn for note in said.notes if note.reviewer == workspace.reviewer and not note.modes]
    marked = subjects.marked_turn(subjects.first)
    has_stepped = session.turn is not None and here is session.run
    likely_turn = waiting[0] if waiting and not has_stepped and marked not in waiting else marked
    fields = {**subjects.fields(), "Turn": note_fields.turn_input(session, here, likely_turn)}

    def save(picked: Picked, values: Values) -> None:
        run, rule_id = subjects.chosen(values)
        if picked.takes_off:
            marking.mark(workspace, [Mark(here, None, rule=subjects.first.rule_id, untags=(picked.name,))])
            session.say(f"Took “{picked.name}” off {run_name(session, here)}. u undoes.")
            return
        turn = subjects.chosen_turn(values, likely_turn)
        marking.mark(workspace, [Mark(run, None, rule=rule_id, turn=turn, tags=(picked.name,))])
        subjects.point_at(subjects.chosen(values), turn)
        name = workspace.mode_names.today(picked.name)
        session.say_of(run, f"Tagged {run_name(session, run)} as “{name}”. M ranks the failure modes. u undoes.")

    heading, note = (
        f"Failure mode of {run_name(session, here)}",
        f"It has: {listed(said.modes, 6)}" if said.tags else "",
    )
    modes = note_fields.modes_in_view(session).ranked
    return ModeForm(heading, modes, save, note, fields, said.modes_by(workspace.reviewer))
