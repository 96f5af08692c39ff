"""A comment on the run under the cursor and the rule in focus, or on the one just judged."""

from typing import NamedTuple

from reviewer.model.run_summary import RunSummary
from reviewer.review import marking
from reviewer.tui.dialogs.common.form import Field, Form, Values
from reviewer.tui.dialogs.common.form_fields import Choice, TextInput
from reviewer.tui.state.session import Session
from reviewer.tui.state.verdict_saving import judgeable_run, run_name


class _Subject(NamedTuple):
    run: RunSummary
    rule_id: str


def comment_form(session: Session) -> Form:
    workspace, previous = session.workspace, _just_judged(session)
    here = previous if previous and session.run is None else _Subject(judgeable_run(session), session.focus.rule_id)
    standing = workspace.standing(*here)
    own = standing.opinions.get(workspace.reviewer) or standing.comments.get(workspace.reviewer)
    fields: dict[str, Field] = {"Comment": TextInput(own.comment if own else "")}
    if previous and previous != here:
        this = f"This rule: {here.rule_id}" if previous.run is here.run else "This run"
        fields["On"] = Choice({"here": this, "previous": f"The one just judged: {_name(session, previous)}"})

    def save(values: Values) -> None:
        subject = previous if previous and values.get("On") == "previous" else here
        if values["Comment"].strip() or own:
            marking.comment(workspace, subject.run, values["Comment"].strip(), rule_id=subject.rule_id)
            session.say(f"Comment saved on {_name(session, subject)}.")

    return Form(f"Comment on {_name(session, here)}", fields, save)


def _just_judged(session: Session) -> _Subject | None:
    run_id, rule_id = session.last_judged or ("", "")
    run = session.workspace.summaries.get(run_id)
    return _Subject(run, rule_id) if run else None


def _name(session: Session, subject: _Subject) -> str:
    return run_name(session, *subject)
