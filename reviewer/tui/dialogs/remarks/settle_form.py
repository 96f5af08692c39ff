"""Ends a dispute between reviewers."""

from typing import cast

from reviewer.model.run_summary import RunSummary
from reviewer.model.verdict import Verdict
from reviewer.review import marking
from reviewer.review.history import in_words
from reviewer.tui.dialogs.common.form import Field, Form, Values
from reviewer.tui.dialogs.common.form_fields import Choice, TextInput
from reviewer.tui.dialogs.remarks.verdict_guard import VerdictGuard
from reviewer.tui.state.session import Session
from reviewer.tui.state.verdict_saving import move_on

_MOST_OPINIONS = 8


def settle_form(session: Session, run: RunSummary, shown_since: float) -> Form:
    guard = VerdictGuard(session, run, shown_since)
    rule_id = session.focus.rule_id

    def save(values: Values) -> None:
        guard.check()
        marking.settle(session.workspace, run, cast(Verdict, values["Verdict"]), values["Reason"].strip(), rule_id)
        move_on(session, [(run, rule_id)], f"Settled as {in_words(values['Verdict'])}:")

    said = session.standing(run, rule_id).opinions
    opinions = [f"{who}: {in_words(event.verdict)}  {event.comment}" for who, event in said.items()]
    note = "\n".join(opinions[:_MOST_OPINIONS]) + "\nThese verdicts stay in the history."
    choices = {"kept": "Kept", "broken": "Broken", "na": "Does not apply"}
    fields: dict[str, Field] = {"Verdict": Choice(choices), "Reason": TextInput()}
    return Form("Settle the dispute", fields, save, note)
