"""Saying more than one key can: comments, faults, other rules, wrong tests and settlements."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

from textual.screen import Screen

from reviewer.basics.errors import UserError
from reviewer.basics.text import one_line
from reviewer.model.run_summary import RunSummary
from reviewer.model.verdict import Verdict
from reviewer.review import marking
from reviewer.review.marking import Mark
from reviewer.review.suite_editing import ChangedMeanwhile
from reviewer.tui.actions.verdicts import judgeable, move_on, run_name, save_marks, shown_since
from reviewer.tui.dialogs.common.form import Field, Form, Values
from reviewer.tui.dialogs.common.form_fields import Choice, TextInput
from reviewer.tui.dialogs.common.picker import Picker
from reviewer.tui.terminal.presses import now

if TYPE_CHECKING:
    from reviewer.tui.screens.review.review_screen import ReviewScreen


def _guard(screen: "ReviewScreen", run: RunSummary) -> Callable[[], None]:
    """What a dialog checks before it saves a verdict: that the run could be read, and its rule is still the same."""
    session, workspace = screen.session, screen.session.workspace
    since = shown_since(screen) or now()
    wording = workspace.wording(run.address, run.rule)

    def check() -> None:
        nonlocal wording
        session.presses.require_seen("run", since)
        before, wording = wording, workspace.wording(run.address, run.rule)
        if wording is not None and wording != before:
            rule, case = workspace.cases[run.address]
            raise ChangedMeanwhile(
                f"Not saved: the rule or case changed on disk meanwhile.\nRule: {one_line(rule.text, 300)}\n"
                f"Expected: {one_line(case.expect, 300)}\nPress Enter again if your verdict still holds."
            )

    return check


def blame(screen: "ReviewScreen") -> Screen[Any]:
    session = screen.session
    run = judgeable(session)
    guard = _guard(screen, run)
    whole = session.workspace.run(run.id)
    turns = {str(n): f"Turn {n}" for n in range(1, whole.answers + 1)}
    paths = [f"profile.{key}" for turn in whole.turns for key in turn.profile or {}]
    paths = [*session.need_case().rule.looks_at, "reply", "route", *paths]
    fields: dict[str, Field] = {
        "Comment": TextInput(placeholder="Optional"),
        "Turn": Choice({"": "No one turn"} | turns, str(session.turn or "")),
        "Field": Choice({"": "No one field"} | {path: path for path in paths}),
    }

    def save(values: Values) -> None:
        guard()
        turn, field = int(values["Turn"]) if values["Turn"] else None, values["Field"] or None
        text, sampled = values["Comment"].strip(), session.queue.is_sample
        save_marks(session, [Mark(run, "broken", comment=text, turn=turn, field=field, sampled=sampled)])

    return Form(f"Broken: where is the fault in {run_name(session, run)}?", fields, save)


def comment(screen: "ReviewScreen") -> Screen[Any]:
    session, workspace = screen.session, screen.session.workspace
    previous = workspace.summaries.get(session.last_judged or "")
    run = previous if previous and session.run is None else judgeable(session)
    standing = workspace.standing(run)
    own = standing.opinions.get(workspace.reviewer) or standing.comments.get(workspace.reviewer)
    fields: dict[str, Field] = {"Comment": TextInput(own.comment if own else "")}
    if previous and previous.id != run.id:
        fields["On"] = Choice({run.id: "This run", previous.id: f"The one just judged: {run_name(session, previous)}"})

    def save(values: Values) -> None:
        subject = previous if previous and values.get("On") == previous.id else run
        if values["Comment"].strip() or own:
            marking.comment(workspace, subject, values["Comment"].strip())
            session.say(f"Comment saved on {run_name(session, subject)}.")

    return Form(f"Comment on {run_name(session, run)}", fields, save)


def also_breaks(screen: "ReviewScreen") -> Screen[Any]:
    session, workspace = screen.session, screen.session.workspace
    run = judgeable(session)
    others = [rule for rule in workspace.rules.values() if rule.id != run.rule]
    if not others:
        raise UserError("There is no other rule. Press a on the top line to add one.")

    guard = _guard(screen, run)

    def chosen(rule_id: str) -> None:
        guard()
        marking.mark(workspace, [Mark(run, "broken", rule=rule_id)])
        session.say(f"✗ Saved: this run also breaks rule {rule_id}. u undoes.", "broken")

    options = {rule.id: f"{rule.id} {rule.title}{': ' * bool(rule.title)}{one_line(rule.text, 200)}" for rule in others}
    return Picker("Which other rule does this run break?", options, chosen)


def wrong_test(screen: "ReviewScreen") -> Screen[Any] | None:
    session, result = screen.session, screen.session.need_case()
    if result.flag is not None:
        marking.set_flag(session.workspace, result.address, None)
        session.say(f"Case {result.address} counts again.")
        return None

    def save(values: Values) -> None:
        if not values["Reason"].strip():
            raise UserError("Give a reason, for whoever mends the case.")
        marking.set_flag(session.workspace, result.address, values["Reason"].strip())
        session.go_to_next()
        session.say(f"Case {result.address} is left out of the totals. u undoes.")

    note = "The case leaves the totals and the queue, until it is rewritten or you press ! on it again."
    return Form(f"Case {result.address} is a wrong test", {"Reason": TextInput()}, save, note)


def settle(screen: "ReviewScreen") -> Screen[Any]:
    session = screen.session
    run = judgeable(session)
    standing = session.standing(run)
    if standing.verdict != "disputed" and standing.settlement is None:
        raise UserError("This run is not disputed, so there is nothing to settle.")
    guard = _guard(screen, run)

    def save(values: Values) -> None:
        guard()
        marking.settle(session.workspace, run, cast(Verdict, values["Verdict"]), values["Reason"].strip())
        move_on(session, [run], f"Settled as {values['Verdict']}:")

    said = "\n".join(f"{who}: {event.verdict}  {event.comment}" for who, event in list(standing.opinions.items())[:8])
    fields: dict[str, Field] = {"Verdict": Choice({"kept": "Kept", "broken": "Broken"}), "Reason": TextInput()}
    return Form("Settle the dispute", fields, save, f"{said}\nThese verdicts stay in the history.")
