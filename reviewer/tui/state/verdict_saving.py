"""Saves what the reviewer says of a run. The cursor moves on only after that is on disk."""

from dataclasses import replace

from reviewer.basics.errors import UserError
from reviewer.basics.text import count, listed
from reviewer.model.run_summary import RunSummary
from reviewer.model.verdict import Event
from reviewer.review import marking
from reviewer.review.history import describe, in_words
from reviewer.review.marking import Mark
from reviewer.tui.state.cursor import Cursor
from reviewer.tui.state.session import Session


def judgeable_run(session: Session) -> RunSummary:
    """The run under the cursor. Raises UserError if there is none that can take a verdict."""
    run = session.require_run()
    if reason := marking.why_not(session.workspace, run):
        raise UserError(reason)
    return run


def record(session: Session, marks: list[Mark]) -> list[Event]:
    """Every verdict from the app is saved here, with whether a suggestion was in view. The cursor stays."""
    seen = session.sightings
    marks = [replace(mark, in_view=seen.in_view(session, mark.run, mark.rule or mark.run.rule)) for mark in marks]
    return marking.mark(session.workspace, marks)


def save_marks(session: Session, marks: list[Mark], marked_turn: int | None = None) -> None:
    record(session, marks)
    verdict = marks[0].verdict
    heading = "Saved, the rule does not apply:" if verdict == "na" else f"Saved as {in_words(verdict)}:"
    session.turn = marks[0].turn or session.turn
    session.last_turn = marks[0].turn or marked_turn
    move_on(session, [(mark.run, mark.rule or mark.run.rule) for mark in marks], heading)
    session.break_notice = session.notice if verdict == "broken" else None


def save_rest_as_kept(session: Session, run: RunSummary, rules: list[str]) -> None:
    """Then names each rule that looks broken: one that was left open or, in blind mode, one that could not be."""
    agenda = session.queue.agenda
    suspected = listed([each for each in agenda.open_rules(run) if agenda.looks_broken(run, each)], 3)
    save_marks(session, [Mark(run, "kept", rule=each, sampled=session.queue.is_sample) for each in rules])
    saved = f"Saved {count(len(rules), 'rule')} as kept."
    if suspected and session.queue.blind:
        session.say(f"{saved} A machine finds this broken: {suspected}. u undoes.", "caution")
    elif suspected:
        session.say(f"{saved} Looks broken, so left open: {suspected}. u undoes.", "caution")


def move_on(session: Session, judged: list[tuple[RunSummary, str]], heading: str) -> None:
    """To the run's next rule that waits, else to the next run. `judged` holds runs, each with a rule's id."""
    (first, rule_id), agenda = judged[0], session.queue.agenda
    saved = f"{heading} {_what_was_judged(session, judged)}."
    agenda.revisit([(run.id, rule) for run, rule in judged], done=True)
    session.last_judged = (first.id, rule_id)
    waiting = agenda.waiting(first) if session.focus.is_listed and session.cursor.run == first.id else []
    if waiting:
        if session.focus.rule_id not in waiting:
            session.focus_on(session.focus.next_among(waiting))
        session.say(f"{saved} {len(waiting):,} more on this run. u undoes.", "dim")
    elif session.go_to_next(first):
        session.say(f"{saved} u undoes.", "dim")  # in colour, it would read as the next run's verdict
    else:
        # Off the run, so that one key too many cannot change its verdict.
        only_rule = first.rule if len(session.outline.cases) == 1 else None
        session.go(Cursor(session.queue.filter.swept(session.workspace) or only_rule))
        done = f"Nothing is left{session.queue.scope}: x exports."
        if session.queue.filter:
            done = f"That was the last{session.queue.scope}."
        session.say(f"{saved} {done} u undoes.")


def _what_was_judged(session: Session, judged: list[tuple[RunSummary, str]]) -> str:
    first, rule_id = judged[0]
    rules = {rule for _, rule in judged}
    if len(rules) > 1:
        return count(len(rules), "rule")
    if len(judged) == 1:
        return f"rule {rule_id}" if session.focus.is_listed else run_name(session, first)
    return f"{len(judged):,} runs " + (f"under rule {rule_id}" if session.focus.is_listed else f"of {first.address}")


def undo_last(session: Session) -> None:
    undone = marking.undo(session.workspace)
    if not undone:
        raise UserError("There is nothing of yours to undo.")
    first = undone[0]
    session.queue.agenda.revisit([(event.run, event.rule) for event in undone], done=False)
    run = session.workspace.summaries.get(first.run)
    session.go(Cursor.on_run(run) if run else Cursor.on_case(first.address))
    session.browsing = False
    if first.rule in session.focus.rules:
        session.focus_on(first.rule)
    session.last_judged, session.last_undone = None, first.run
    runs = len({event.run for event in undone})
    if first.verdict and len({event.rule for event in undone}) > 1:
        session.say(f"Undone: {in_words(first.verdict)}, for {len(undone):,} rules.")
    else:
        how_many = f", for {runs:,} runs" if runs > 1 else ""
        session.say(f"Undone: {describe(first)}{how_many}.")


def run_name(session: Session, run: RunSummary, rule_id: str | None = None) -> str:
    runs = session.workspace.totals.of_case(run.address).runs if run.address in session.workspace.cases else []
    name = f"{run.address} run {runs.index(run) + 1:,}" if run in runs else run.address
    return name if rule_id in (None, run.rule) else f"rule {rule_id} in {name}"
