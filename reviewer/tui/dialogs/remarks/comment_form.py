"""A comment on the run under the cursor, or on the one just judged."""

from reviewer.review import marking
from reviewer.tui.dialogs.common.form import Field, Form, Values
from reviewer.tui.dialogs.common.form_fields import Choice, TextInput
from reviewer.tui.state.session import Session
from reviewer.tui.state.verdict_saving import judgeable_run, run_name


def comment_form(session: Session) -> Form:
    workspace = session.workspace
    previous = workspace.summaries.get(session.last_judged or "")
    run = previous if previous and session.run is None else judgeable_run(session)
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
