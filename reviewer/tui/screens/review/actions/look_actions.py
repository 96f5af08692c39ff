"""Looking at the results in other ways, and changing what is in view."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textual import on, work
from textual.screen import Screen

from reviewer.basics.errors import UserError
from reviewer.review.faults import Spot
from reviewer.tui.drawing import themes
from reviewer.tui.panes.clicks import FoldClicked
from reviewer.tui.panes.conversation.conversation_view import ConversationView
from reviewer.tui.panes.conversation.run_panes import view_under_cursor
from reviewer.tui.panes.conversation.stops import (
    FaultStop,
    call_at_hand,
    call_stops,
    fault_stops,
    match_stops,
    next_stop,
)
from reviewer.tui.screens.review.keys import KEY_GROUPS
from reviewer.tui.screens.review.review_layout import ReviewLayout, SessionChanged, review_action

if TYPE_CHECKING:
    from reviewer.exchange.exporting import Export


class LookActions(ReviewLayout):
    @review_action
    def action_show_history(self) -> Screen[Any]:
        from reviewer.tui.dialogs.reading.history_page import history_page

        session, run = self.session, self.session.require_run()
        if any(session.hides(run, rule_id) for rule_id in session.focus.rules):
            session.refuse_if_blind()
        return history_page(session.workspace, run, session.focus.rules, session.queue.why(run))

    @review_action
    def action_show_statistics(self) -> Screen[Any]:
        from reviewer.tui.dialogs.reading.statistics_page import statistics_page

        self.session.refuse_if_blind()
        return statistics_page(self.session)

    @review_action
    def action_show_agreement(self) -> Screen[Any]:
        from reviewer.tui.dialogs.reading.agreement_page import AgreementPage

        self.session.refuse_if_blind()
        return AgreementPage(self.session)

    @review_action
    def action_compare(self) -> Screen[Any]:
        from reviewer.tui.screens.compare_screen import choose_versions

        self.session.refuse_if_blind()
        return choose_versions(self.session)

    @review_action
    def action_export(self) -> Screen[Any]:
        from reviewer.tui.dialogs.export_form import export_form

        if not self.session.workspace.summaries:
            raise UserError("There are no runs to export yet. Press r to make some.")
        return export_form(self.session, self._write_export)

    @review_action
    def action_toggle_fold(self) -> None:
        session = self.session
        session.require_case()
        session.unfolded, session.literal = not (session.unfolded or session.literal), False
        session.reading.folds.clear()
        session.say("Nothing is folded now." if session.unfolded else "Long text is folded again.", "dim")

    @review_action
    def action_toggle_literal(self) -> None:
        session = self.session
        session.require_case()
        session.literal = not session.literal
        session.reading.folds.clear()
        if session.reading.spot is not None:  # its words stand elsewhere in the other text
            session.reading.spot = Spot(session.reading.spot.entry)
        session.say("Every message as it was sent. L goes back." if session.literal else "Laid out for reading.", "dim")

    @review_action
    def action_move_to_call(self, step: int) -> None:
        view = self._view()
        stops = call_stops(view)
        if not stops:
            raise UserError("This conversation has no tool call.")
        number = self._step(view, stops, step)
        self.session.say(f"Call {number + 1:,} of {len(stops):,}. i unfolds it.", "dim")

    @review_action
    def action_move_to_match(self, step: int) -> None:
        view = self._view()
        stops = match_stops(view)
        if not view.words:
            raise UserError("Nothing is being searched for. Press / and type some words.")
        if not stops:
            raise UserError("The words are not in this conversation, but in its rule, case, profile or comments.")
        number = self._step(view, stops, step)
        for place in [each for each in view.folds if stops[number].entry in view.folded_with(each)]:
            del view.folds[place]  # a match shows even in what was folded by hand
        self.session.say(f"Match {number + 1:,} of {len(stops):,} in this conversation.", "dim")

    @review_action
    def action_move_to_fault(self, step: int) -> None:
        session, view = self.session, self._view()
        stops = fault_stops(session, view)
        if not stops:
            if session.hides(session.require_run(), session.focus.rule_id):
                session.refuse_if_blind()
            raise UserError("No check or judge points at a place in this run.")
        in_view, here = self.conversation.transcript.entries_in_view(), (view.target, session.focus.rule_id)
        if view.target and view.target.entry in in_view and here in stops:
            number = (stops.index(FaultStop(view.target, session.focus.rule_id)) + step) % len(stops)
        else:
            number = next_stop([stop.spot for stop in stops], view.spot, in_view, step)
        spot, rule_id = stops[number]
        session.focus_on(rule_id)
        self._go(view, spot)
        session.say(f"Fault {number + 1:,} of {len(stops):,}, under rule {rule_id}.", "dim")

    @review_action
    def action_toggle_call(self) -> None:
        view = self._view()
        call = call_at_hand(view, self.conversation.transcript.entries_in_view())
        if call is None:
            raise UserError("No tool call is on screen. } goes to the next one, and f unfolds everything.")
        self._toggle(view, call)

    @on(FoldClicked)
    def fold_clicked_entry(self, clicked: FoldClicked) -> None:
        self.session.say("")
        if self.session.result is not None and clicked.target < len((view := self._view()).entries):
            self._toggle(view, clicked.target)
            self.conversation.stay()
        self.repaint()

    def _view(self) -> ConversationView:
        return view_under_cursor(self.session)

    def _step(self, view: ConversationView, stops: list[Spot], step: int) -> int:
        number = next_stop(stops, view.target, self.conversation.transcript.entries_in_view(), step)
        self._go(view, stops[number])
        return number

    def _go(self, view: ConversationView, spot: Spot) -> None:
        self.session.turn = view.entries[spot.entry].turn
        self.session.reading.go(spot)

    def _toggle(self, view: ConversationView, place: int) -> None:
        self.session.reading.folds[place] = not view.is_unfolded(place)
        self._go(view, Spot(place))

    @review_action
    def action_toggle_tree(self) -> None:
        self.tree_wanted = self.tree_hidden

    @review_action
    def action_toggle_theme(self) -> None:
        self.app.theme = (themes.LIGHT if self.app.current_theme.dark else themes.DARK).name

    @review_action
    def action_show_help(self) -> Screen[Any]:
        from reviewer.tui.dialogs.reading.help_page import help_page

        return help_page(KEY_GROUPS, self.session.workspace.reviewer, self.session.workspace.data)

    @review_action
    def action_leave(self) -> None:
        self.app.exit()

    @work(description="an export")
    async def _write_export(self, export: "Export", path: Path) -> None:
        try:
            report = await asyncio.to_thread(export.to_file, path)
            self.session.say("\n".join(report.lines()), "kept" if any(report.written.values()) else "caution")
        except UserError as error:
            self.session.complain(error)
        self.post_message(SessionChanged())
