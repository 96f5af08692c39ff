"""The conversation of the run under the cursor, with titles that say which run it is and why it is up."""

from reviewer.basics.text import listed
from reviewer.model.live_run import LiveRun
from reviewer.model.run import Run
from reviewer.model.run_summary import RunSummary
from reviewer.model.verdict import Event
from reviewer.review.faults import Spot, first_call, spots
from reviewer.tui.panes.conversation.conversation_panes import ConversationPanes
from reviewer.tui.panes.conversation.conversation_view import ConversationView
from reviewer.tui.panes.conversation.stops import match_stops
from reviewer.tui.state.cursor import AnyRun
from reviewer.tui.state.session import Session
from reviewer.tui.widgets.window_size import is_short


class RunPanes(ConversationPanes):
    def __init__(self, session: Session) -> None:
        super().__init__(id="conversation")
        self._session = session

    def repaint(self) -> None:
        session, compact = self._session, is_short(self.app)
        view = view_under_cursor(session, compact)
        self.set_class(session.replay is not None, "replay")
        self.set_class(view.live and session.replay is None, "live")
        top, bottom = _titles(session, compact)
        if view.last_turn > 1 and not view.has_profile:  # else the profile's title says so
            top += f" · ▎turn {view.turn:,} of {view.last_turn:,}"
        if view.literal:
            top = f"Literal text, until L · {top}"
        visit = (len(session.focus.faults_shown), session.reading.steps, view.words)
        self.show(view, (session.cursor, session.replay), top, bottom, visit)

    def run_drawn_at(self) -> float | None:
        """When the run under the cursor first came on screen. None if it has not yet."""
        return self.drawn_at((self._session.cursor, self._session.replay))


def view_under_cursor(session: Session, compact: bool = False) -> ConversationView:
    workspace, result, run = session.workspace, session.require_case(), session.run
    live = session.replay or session.cursor.run
    if isinstance(live, LiveRun):
        view = ConversationView.of_live(workspace.suite, live)
    elif run is not None:
        view = ConversationView.of_run(workspace.suite, workspace.run(run.id))
        view.group = _distinct_runs_of_group(session, run)
        view.faults = session.focus.faults(session.focus.rule_id)
        view.notes, view.corrections = session.focus.notes, _corrections(session, run)
    else:
        script = [{"role": "user", "content": text} for text in result.case.turns]
        planned = result.address in session.running_cases
        waiting = "About to run. Esc stops." if planned else "Not run yet. Press r to run it."
        view = ConversationView(workspace.suite, [*result.case.context, *script], [], waiting=waiting)
    rule = workspace.rules.get(session.focus.rule_id, result.rule)
    view.chosen_turn, view.looks_at = session.turn, rule.looks_at
    view.unfolded, view.literal, view.compact = session.unfolded, session.literal, compact
    view.words, view.folds = session.queue.filter.words, session.reading.folds
    view.context = result.case.context if result.case.most_turns else []
    if view.run is not None and run is not None:
        _add_opening(view, session, run)
    view.spot = _spot_in_turn(session, view)
    return view


def _spot_in_turn(session: Session, view: ConversationView) -> Spot | None:
    """None once the reviewer has gone to another turn."""
    spot = session.reading.spot
    return spot if spot and spot.entry < len(view.entries) and view.entries[spot.entry].turn == session.turn else None


def _corrections(session: Session, run: RunSummary) -> list[Event]:
    """In blind mode, only the reviewer's own until they have given their verdict."""
    workspace = session.workspace
    return [
        event
        for rule_id, standing in {run.rule: workspace.standing(run), **workspace.other_standings(run)}.items()
        for event in (*standing.opinions.values(), *standing.settlements.values())
        if event.has_correction and (event.reviewer == workspace.reviewer or not session.hides(run, rule_id))
    ]


def _add_opening(view: ConversationView, session: Session, run: RunSummary) -> None:
    focus = session.focus
    if not session.hides(run, focus.rule_id):
        view.failures = session.workspace.suggestions.failures(run, focus.rule_id)
    swept = session.queue.filter.swept(session.workspace)
    if focus.faults_shown:
        latest = focus.faults(focus.faults_shown[-1])
        view.opening = next((spot for fault in latest for spot in spots(view.entries, fault)), None)
    elif swept:
        view.opening = first_call(view.entries, session.workspace.rules[swept])
    if view.opening is None and not view.failures:
        view.opening = _first_match(view)


def _first_match(view: ConversationView) -> Spot | None:
    """Not in the system prompt, which a filter does not search."""
    return next((spot for spot in match_stops(view) if view.entries[spot.entry].speaker != "system"), None)


def _distinct_runs_of_group(session: Session, run: RunSummary) -> dict[str, Run]:
    """One run for each distinct output, under the numbers of all the runs that gave it."""
    group = session.workspace.groups.of_run(run)
    if len(group) == 1:
        return {}
    numbers = {member: str(number) for number, member in enumerate(session.require_case().runs, 1)}
    by_output: dict[str, list[RunSummary]] = {}
    for member in group:
        by_output.setdefault(member.output, []).append(member)
    return {
        listed([numbers[member] for member in alike], 5): session.workspace.run(alike[0].id)
        for alike in by_output.values()
    }


def _titles(session: Session, compact: bool) -> tuple[str, str]:
    """The transcript's top and bottom titles."""
    run = session.run or session.cursor.run
    if run is None or isinstance(run, str):
        return "Messages", ""
    which = _which_run(run, session.runs_in_tree(session.require_case()))
    if session.replay is not None:
        return f"REPLAY, not live · {which}", "Esc stops"
    if isinstance(run, LiveRun):
        return f"Live · {which}", "Esc stops"
    return _titles_of_stored_run(session, run, which, compact)


def _which_run(run: AnyRun, runs: list[AnyRun]) -> str:
    return f"run {runs.index(run) + 1:,} of {len(runs):,}" if run in runs else "a run that no longer counts"


def _titles_of_stored_run(session: Session, run: RunSummary, which: str, compact: bool) -> tuple[str, str]:
    top = [which.capitalize()] if compact else ["Conversation", which]
    others = len(session.workspace.groups.of_run(run)) - 1
    if others:
        top.append(f"with {others:,} like it")
    why = session.queue.why(run)[:1]  # History has the rest
    return " · ".join(top), f"Why now: {why[0]}" if why else ""
