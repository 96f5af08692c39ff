"""Pins a turn of a run as a case, and asks what a good answer there is."""

from textual.suggester import SuggestFromList

from reviewer.basics.errors import UserError
from reviewer.basics.text import one_line
from reviewer.model.run_summary import RunSummary
from reviewer.presentation.pin_text import pin_cautions, what_it_holds
from reviewer.review import regression
from reviewer.running.pinning import pin
from reviewer.suites.edits import emit
from reviewer.suites.edits.edit import free_case_id
from reviewer.tui.dialogs.common.form import Field, Form, Values
from reviewer.tui.dialogs.common.form_fields import Choice, TextInput
from reviewer.tui.dialogs.editing.suite_forms import ROUTES
from reviewer.tui.dialogs.remarks.note_fields import notes_in_view
from reviewer.tui.drawing.pieces import safe
from reviewer.tui.state.session import Session
from reviewer.tui.state.verdict_saving import run_name


def pin_form(session: Session, run: RunSummary, rule_id: str, turn: int) -> Form:
    workspace = session.workspace
    pinned = pin(workspace, workspace.run(run.id), turn)
    offered = [emit.inline(emit.as_written(check)) for check in regression.checks_to_offer(workspace, run, turn)]
    example = offered[0] if offered else "{path: reply, has: sorry}"
    check = TextInput("", f"Optional, such as {example}")
    check.suggester = SuggestFromList([safe(each) for each in offered])
    fields: dict[str, Field] = {
        "Expected": TextInput(regression.own_correction(workspace, run, rule_id, turn), "What the agent should do"),
        "Check": check,
        "Hand-over": Choice(ROUTES, pinned.case.route),
        "Name": TextInput(free_case_id(workspace.rules[rule_id], _name(session, run, turn))),
    }

    def save(values: Values) -> None:
        has_checks = values["Check"].strip() or workspace.rules[rule_id].checks
        if not (values["Expected"].strip() or has_checks or values["Hand-over"] == "person"):
            raise UserError("Say what the agent should do here, or give a check.")
        case = regression.save_pinned(
            workspace,
            rule_id,
            pinned.case,
            values["Name"].strip(),
            values["Expected"],
            [values["Check"]],
            "person" if values["Hand-over"] == "person" else "agent",
        )
        session.say_of(run, f"Pinned as case {rule_id}/{case.id}. R runs it, with every other case that lacks runs.")

    note = [
        f"The human says: {one_line(pinned.case.turns[0], 150)}",
        " ".join([f"The case holds {what_it_holds(pinned.case)}.", *pin_cautions(pinned)]),
    ]
    return Form(f"Pin turn {turn} of {run_name(session, run)} under rule {rule_id}", fields, save, "\n".join(note))


def _name(session: Session, run: RunSummary, turn: int) -> str:
    """After its failure mode, so that a list of pinned cases says what each is for."""
    said = notes_in_view(session, run)
    of_turn = (mode for note in said.notes if note.turn == turn for mode in note.modes)
    return next(of_turn, None) or next(iter(said.modes), "pinned")
