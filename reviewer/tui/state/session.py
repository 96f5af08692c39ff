"""The state of the open app: what is open, where the cursor is, and what is running."""

import os
from typing import TYPE_CHECKING, NamedTuple

from reviewer.basics.errors import NotSaved, UserError
from reviewer.model.address import CaseAddress
from reviewer.model.live_run import LiveRun
from reviewer.model.run import Run
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Rule
from reviewer.model.totals.results import CaseResult
from reviewer.model.totals.standing import UNREVIEWED, Standing
from reviewer.presentation.cautions import left_behind_notes, outdated_code
from reviewer.review.filters import Matching
from reviewer.review.queue import Queue
from reviewer.tui.drawing.pieces import Piece
from reviewer.tui.state.cursor import AnyRun, Cursor, Outline
from reviewer.tui.state.focus import Focus
from reviewer.tui.state.reading_place import ReadingPlace
from reviewer.tui.state.sightings import Sightings
from reviewer.tui.terminal.presses import Presses, now
from reviewer.workspace.workspace import Workspace

if TYPE_CHECKING:
    from reviewer.agents.settings import AgentSettings
    from reviewer.review.opening_index import OpeningIndex
    from reviewer.review.word_search import WordSearch
    from reviewer.running.batch import Batch
    from reviewer.storage.index.text_index import TextIndex

_NOT_SAVED = "broken bold"  # the style of that notice


class _Following(NamedTuple):
    """A batch whose first run the cursor will go to, unless it has been moved from where it was."""

    batch: "Batch"
    cursor: Cursor


class Searching(NamedTuple):
    """A search that has not ended. Meanwhile the tree and the queue stay as they were, or hold its first matches."""

    search: "WordSearch"
    cursor: Cursor  # where it was begun


class Session:
    def __init__(self, queue: Queue, agent_settings: "AgentSettings") -> None:
        self.workspace: Workspace = queue.workspace
        self.queue = queue
        self.agent_settings = agent_settings  # the agent to run, as far as flags or the set-up have said
        self.helper: AgentSettings | None = None  # resolved, if one was named
        self.outline = Outline(self.workspace, queue.filter)
        self.cursor = Cursor()
        self.focus = Focus(queue.agenda, None)
        self.browsing = False  # the cursor came here through the tree, and not from the queue
        self.presses = Presses()
        self.jumped_at = 0.0  # when the cursor last moved without a key
        self.turn: int | None = None  # None until the reviewer steps through the turns
        self.reading = ReadingPlace()
        self.unfolded = self.literal = False
        self.notice = Piece("")
        self.batches: dict[Batch, set[CaseAddress]] = {}  # each with the addresses of its cases
        self._following: _Following | None = None
        self.searching: Searching | None = None
        self.text_index: TextIndex | None = None  # opened by the first search
        self.opening_index: OpeningIndex | None = None
        self.indexing: str | None = None  # how far that is built, while it is
        self.replay: LiveRun | None = None
        self.last_judged: tuple[str, str] | None = None  # the ids of a run and a rule
        self.last_turn: int | None = None  # the turn that was marked on screen for that verdict
        self.break_notice: Piece | None = None  # the latest notice about that verdict, if it was "broken"
        self.follows_break = False  # that notice still stood when the present key was pressed
        self.sightings = Sightings()
        self.last_undone: str | None = None  # the id of the run that the last undo went back to
        self._say_what_does_not_count()
        if (
            not self.go_to_next(self._opening_run(), in_a_hurry=True)
            and self.workspace.cases
            and not self.workspace.summaries
        ):
            self.go(Cursor.on_case(next(iter(self.workspace.cases))))

    # What is under the cursor

    @property
    def rule(self) -> Rule | None:
        return self.workspace.rules.get(self.cursor.rule or "")

    @property
    def result(self) -> CaseResult | None:
        address = self.cursor.address
        return self.workspace.totals.of_case(address) if address in self.workspace.cases else None

    @property
    def run(self) -> RunSummary | None:
        return self.workspace.summaries.get(self.cursor.run) if isinstance(self.cursor.run, str) else None

    def require_case(self) -> CaseResult:
        if self.result is None:
            raise UserError("The cursor is not on a case. Move to one with j and k, or press Tab for the next run.")
        return self.result

    def require_run(self) -> RunSummary:
        if isinstance(self.cursor.run, LiveRun):
            raise UserError("This run is still arriving. Wait for its last word.")
        if self.run is None:
            if self.result is not None:
                raise UserError("This case has no run yet. Press r to run it.")
            raise UserError("The cursor is not on a run. Press Tab for the next one that needs a verdict.")
        return self.run

    def refuse_if_blind(self) -> None:
        if self.queue.blind:
            raise UserError("That would show suggestions or other people's verdicts. Press B to leave blind mode.")

    def runs_in_tree(self, result: CaseResult) -> list[AnyRun]:
        """A case's marks, from left to right."""
        live = [run for run in self.live if (run.rule, run.case) == (result.rule.id, result.case.id)]
        retried = {run.repeat for run in live}
        return [*result.runs, *(run for run in result.failed if run.repeat not in retried), *live]

    def hides(self, run: RunSummary, rule_id: str | None = None) -> bool:
        return self.queue.agenda.hides(run, rule_id)

    def standing(self, run: RunSummary, rule_id: str | None = None) -> Standing:
        return UNREVIEWED if self.hides(run, rule_id) else self.workspace.standing(run, rule_id)

    # What is running

    @property
    def live(self) -> list[LiveRun]:
        return [live for batch in self.batches for live in batch.live]

    @property
    def running_cases(self) -> set[CaseAddress]:
        return set().union(*self.batches.values())

    @property
    def watching(self) -> bool:
        """Whether words are arriving on screen, or are about to."""
        return bool(self.replay or self._following or isinstance(self.cursor.run, LiveRun))

    def batch_started(self, batch: "Batch", cases: list[CaseAddress]) -> None:
        self.batches[batch] = set(cases)
        self._following = _Following(batch, self.cursor)

    def run_finished(self, batch: "Batch", live: LiveRun, run: Run) -> None:
        if self._following == _Following(batch, self.cursor):  # it ended before the screen had shown it arriving
            self._following = None
            self.jump(Cursor.on_run(run))
        elif self.cursor.run is live:
            self.cursor = Cursor.on_run(run)
            self.focus = Focus(self.queue.agenda, self.run)

    # Moving the cursor

    def go(self, cursor: Cursor) -> None:
        """On a case with no run named, it lands on the first run that needs a verdict."""
        self.cursor, self.turn, self.replay, self.browsing = cursor, None, None, True
        self.reading = ReadingPlace()
        result = self.result if cursor.run is None else None
        runs = self.runs_in_tree(result) if result else []
        if result and runs:
            waiting = (run for run in result.runs if self.queue.agenda.open_rules(run))
            self.cursor = Cursor.on_run(next(waiting, runs[0]))
        self.focus = Focus(self.queue.agenda, self.run)
        self.turn = self._turn_named_broken()
        self.outline.visit(self.cursor)

    def focus_on(self, rule_id: str) -> None:
        if self.focus.move_to(rule_id):
            self.turn, self.reading.spot = self._turn_named_broken(), None

    def _turn_named_broken(self) -> int | None:
        """A run opens where a person found it broken. The reviewer's own word comes first."""
        opinions = self.standing(self.run, self.focus.rule_id).opinions.values() if self.run else ()
        mine_first = sorted(opinions, key=lambda event: event.reviewer != self.workspace.reviewer)
        return next((event.turn for event in mine_first if event.verdict == "broken" and event.turn), None)

    def jump(self, cursor: Cursor) -> None:
        """A move that the reviewer did not just ask for, so their next key may be meant for what was there."""
        self.go(cursor)
        self.jumped_at = now()

    def _opening_run(self) -> RunSummary | None:
        """One of the rule that the suite opens on. A random sample has to keep its own order."""
        workspace = self.workspace
        rule = workspace.rules.get(workspace.suite.opens_on or "")
        if rule is None or workspace.store.verdicts.events or self.queue.order == "random" or self.queue.filter:
            return None
        cases = (workspace.totals.of_case(CaseAddress.of(rule.id, case_id)) for case_id in rule.case_ids)
        return next((run for case in cases for run in case.runs), None)

    def go_to_next(self, after: RunSummary | None = None, in_a_hurry: bool = False) -> bool:
        run: AnyRun | None = self.queue.next(after, in_a_hurry) or next(iter(self.live), None)
        if run is not None:
            self.go(Cursor.on_run(run))
            self.browsing = False
        return run is not None

    def set_queue(self, queue: Queue, move: bool = True, matching: Matching | None = None) -> None:
        self.queue = queue
        self.focus.agenda = queue.agenda
        self.outline.rebuild(queue.filter, matching)
        if move and not self.go_to_next() and not self.outline.shows(self.cursor):
            self.go(Cursor())

    def catch_up(self) -> None:
        """Keeps the cursor on something that exists. It never moves off a run that can still be judged."""
        if self.outline.suite is not self.workspace.suite:
            self.outline.rebuild(self.queue.filter)
        self._follow_first_live_run()
        result = self.result
        if self.cursor.rule is not None and self.rule is None:
            self.go(Cursor())
        elif self.cursor.case is not None and result is None:
            self.go(Cursor(self.cursor.rule))
        elif result is not None and self._must_choose_another_run(result):
            self.jump(self.cursor.row)
        self.focus.run = self.run  # a store that is read afresh makes its runs anew
        if self.run is not None and self.focus.rule_id not in self.focus.rules:
            self.jump(self.cursor)

    def _follow_first_live_run(self) -> None:
        following = self._following
        if following and following.batch.live:
            self._following = None
            if self.cursor == following.cursor:
                self.jump(Cursor.on_run(following.batch.live[0]))

    def _must_choose_another_run(self, result: CaseResult) -> bool:
        if self.cursor.run is None:
            return bool(self.runs_in_tree(result))  # the case has got its first run
        run = self.run
        if run is None:
            return self.cursor.run not in self.live
        retried = run.status == "failed" and run not in self.runs_in_tree(result)
        return retried or not self.workspace.is_of_case(run)

    # Notices

    def say(self, text: str, style: str = "") -> None:
        self.notice = Piece(text, style)

    def clear_notice_for_key(self) -> None:
        self.follows_break = self.notice is self.break_notice
        self.say("")

    def say_of(self, run: RunSummary, text: str) -> None:
        """After one of #, w and P on the run just found broken, the others still mean that run."""
        self.say(text)
        if self.follows_break and self.last_judged and self.last_judged[0] == run.id:
            self.break_notice = self.notice

    def within_suite(self, message: object) -> str:
        """The suite's own files go by their short names, since a long path would bury the message."""
        return str(message).replace(f"{self.workspace.folder}{os.sep}", "")

    def complain(self, error: UserError) -> None:
        self.say(str(error), _NOT_SAVED if isinstance(error, NotSaved) else "caution")

    def refresh(self) -> bool:
        """Takes in edits on disk and other processes' work, and says whether there was any."""
        suite, agent = self.workspace.suite, self.workspace.current
        try:
            changed = self.workspace.refresh()
        except UserError as error:
            self.complain(error)
            return True
        if self.notice.style == _NOT_SAVED:  # no other notice may replace that one
            return changed
        if self.workspace.suite is not suite or (changed and self.workspace.suite_problems):
            self.say("" if self.workspace.suite_problems else "The suite changed on disk, and is shown as it now is.")
        if self.workspace.suite is not suite or self.workspace.current != agent:
            self._say_what_does_not_count()
        return changed

    def renew_index(self) -> None:
        if self.opening_index:
            self.opening_index.build_if_due(self.workspace)

    def follow_indexing(self) -> bool:
        """Says whether its progress has changed."""
        index, before = self.opening_index, self.indexing
        self.indexing = index.progress if index else None
        if index and before is not None and index.has_failed and not self.notice.text:
            self.say("The index could not be saved, so the next opening reads every file too. Nothing is lost.")
        return self.indexing != before

    def _say_what_does_not_count(self) -> None:
        if warning := outdated_code(self.workspace) or next(iter(left_behind_notes(self.workspace)), ""):
            self.say(warning, "caution")
