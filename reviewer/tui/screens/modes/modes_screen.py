"""Notes and failure modes: group, rank, rename, merge, and make a rule."""

from collections.abc import Sequence
from typing import Any, ClassVar

from textual import work
from textual.binding import Binding, BindingType
from textual.screen import Screen

from reviewer.agents.settings import AgentSettings
from reviewer.assist.proposing_modes import ModeProposing
from reviewer.basics.errors import UserError
from reviewer.basics.text import count
from reviewer.review import marking
from reviewer.review.history import describe
from reviewer.review.tag_filter import tag_term
from reviewer.tui.dialogs.helper_dialog import with_helper
from reviewer.tui.screens.modes import mode_dialogs
from reviewer.tui.screens.modes.mode_panes import turn_of
from reviewer.tui.screens.modes.mode_rows import Row
from reviewer.tui.screens.modes.modes_layout import ModesLayout, modes_action
from reviewer.tui.state.cursor import Cursor
from reviewer.tui.state.filtering import set_filter
from reviewer.tui.terminal.presses import now
from reviewer.workspace.failure_modes import FailureMode


class ModesScreen(ModesLayout):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j,down", "move(1)"),
        Binding("k,up", "move(-1)"),
        Binding("pagedown", "move(10)"),
        Binding("pageup", "move(-10)"),
        Binding("enter", "open"),
        Binding("space", "tick"),
        Binding("#", "group"),
        Binding("x", "take_out"),
        Binding("e", "rename"),
        Binding("r", "make_rule"),
        Binding("/", "filter"),
        Binding("d", "propose"),
        Binding("y", "decide(True)"),
        Binding("n", "decide(False)"),
        Binding("u", "undo"),
        Binding("escape,q,M", "leave"),
    ]

    _is_asking = False
    _proposed_at = 0.0

    @modes_action
    def action_move(self, step: int) -> None:
        self._list.move(step)

    @modes_action
    def action_open(self) -> None:
        row = self._list.row
        if row and row.run:
            self._session.go(Cursor.on_run(row.run))
            self._session.turn = turn_of(row)
            self._session.say("M goes back to the notes.")
            self.dismiss()
        else:
            self._list.opened ^= {self._mode().name}
            self._list.rebuild(self._list.modes)

    @modes_action
    def action_tick(self) -> None:
        self._list.ticked ^= {self._on_a_note([self._list.row])[0].key}
        self._list.move(1)

    @modes_action
    def action_group(self) -> Screen[Any]:
        chosen = self._list.chosen
        rows = chosen if chosen and chosen[0].part == "proposed" else self._on_a_note(chosen)
        return mode_dialogs.group_form(self._workspace, self._list.modes.ranked, rows, self._done)

    @modes_action
    def action_take_out(self) -> None:
        self._session.presses.refuse_held()
        rows = [row for row in self._on_a_note(self._list.chosen) if row.part != "ungrouped"]
        if not rows:
            raise UserError("That note is in no failure mode. To change it, press Enter and then c.")
        marks = [mode_dialogs.taking_out(self._workspace, row.sighting, row.name) for row in rows if row.sighting]
        marking.mark(self._workspace, marks)
        self._drop_proposed([row for row in rows if row.part == "proposed"])
        self.say(f"Took your tag off {count(len(marks), 'run')}. u undoes." if marks else "Left out of the proposal.")

    @modes_action
    def action_rename(self) -> Screen[Any]:
        return mode_dialogs.rename_form(self._workspace, self._list.modes.ranked, self._mode(), self._done)

    @modes_action
    def action_make_rule(self) -> Screen[Any]:
        return mode_dialogs.rule_form_for(self._workspace, self._mode(), self._done)

    @modes_action
    def action_filter(self) -> None:
        set_filter(self._session, tag_term(self._mode().name))
        self.dismiss()

    @modes_action
    def action_undo(self) -> None:
        self._session.presses.refuse_held()
        undone = marking.undo(self._workspace)
        if not undone:
            raise UserError("There is nothing of yours to undo.")
        self._session.queue.agenda.revisit([(event.run, event.rule) for event in undone], done=False)
        runs = len({event.run for event in undone})
        self.say(f"Undone: {describe(undone[-1])}" + (f", for {runs:,} runs." if runs > 1 else "."))

    @modes_action
    def action_propose(self) -> Screen[Any] | None:
        if self._is_asking:
            raise UserError("The model is still at it. Esc stops it.")
        if not any(row.part == "ungrouped" for row in self._list.rows):
            raise UserError("No note is waiting for a failure mode.")
        return with_helper(self._session, self._start_proposing)

    @modes_action
    def action_decide(self, accepted: bool) -> None:
        row = self._list.row
        if row is None or row.part != "proposed":
            raise UserError("That key is for a group that a model proposed. d asks for some.")
        self._session.presses.require_seen("group", self._proposed_at)
        group = next(each for each in self._list.rows if (each.part, each.name) == (row.part, row.name))
        if accepted:
            marking.mark(self._workspace, mode_dialogs.marks_for(self._workspace, group, group.name))
            self.say(f"Put {count(len(group.notes), 'note')} in “{group.name}”. u undoes.")
        else:
            self._drop_proposed([group])
            self.say(f"Rejected “{group.name}”.")

    @modes_action
    def action_leave(self) -> None:
        if self._is_asking:
            self.workers.cancel_node(self)
            self._is_asking = False
            self.say("Stopped.")
        elif self.is_current:
            self.dismiss()

    def _start_proposing(self, settings: AgentSettings) -> None:
        self._is_asking = True
        self._propose(ModeProposing(settings, self._list.modes, self._list.proposals))

    @work(description="proposing failure modes")
    async def _propose(self, proposing: ModeProposing) -> None:
        try:
            self.say("Asking the model. Esc stops.", "live")
            await proposing.run(lambda: self.say(f"Asking the model: {proposing.progress()}. Esc stops.", "live"))
            more = f"d asks about the other {proposing.left:,}." if proposing.left else ""
            self.say(" ".join([*proposing.summary(), *proposing.failures[:1], more]))
        except UserError as error:
            self.say(str(error), "caution")
        finally:
            self._is_asking, self._proposed_at = False, now()
            self._list.rebuild(self._list.modes)
        self._list.place = 0
        self.repaint()

    def _drop_proposed(self, rows: list[Row]) -> None:
        self._list.proposals.drop(note for row in rows for note in row.notes)
        self._list.rebuild(self._list.modes)

    def _done(self, notice: str, go_to: str) -> None:
        self._list.ticked.clear()
        self.repaint()
        self._list.go_to(go_to)
        self.say(notice)
        self.repaint()

    def _mode(self) -> FailureMode:
        if self._list.row is None or self._list.row.mode is None:
            raise UserError("That key is for a failure mode. Go to one with j and k, or name one with # on a note.")
        return self._list.row.mode

    @staticmethod
    def _on_a_note(rows: Sequence[Row | None]) -> list[Row]:
        if not (notes := [row for row in rows if row and row.run]):
            raise UserError("That key is for a note. Go to one with j and k. Enter lists those of a failure mode.")
        return notes
