"""Takes a case out of the totals, because the test itself is wrong."""

from reviewer.basics.errors import UserError
from reviewer.model.address import CaseAddress
from reviewer.review import marking
from reviewer.tui.dialogs.common.form import Form, Values
from reviewer.tui.dialogs.common.form_fields import TextInput
from reviewer.tui.state.session import Session

_NOTE = "The case leaves the totals and the queue until it is rewritten, or put back with the key that opened this."


def wrong_test_form(session: Session, address: CaseAddress) -> Form:
    def save(values: Values) -> None:
        reason = values["Reason"].strip()
        if not reason:
            raise UserError("Give a reason, for whoever mends the case.")
        marking.set_flag(session.workspace, address, reason)
        session.go_to_next()
        session.say(f"Case {address} is left out of the totals. u undoes.")

    return Form(f"Case {address} is a wrong test", {"Reason": TextInput()}, save, _NOTE)
