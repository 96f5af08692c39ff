"""Asks for a filter."""

from reviewer.review.filters import CHOICES
from reviewer.tui.dialogs.common.form import Form
from reviewer.tui.dialogs.common.form_fields import TextInput
from reviewer.tui.state.filtering import set_filter
from reviewer.tui.state.session import Session

_HOW = "\n".join(
    [
        'Words or "a phrase" to find, and any of these. Empty shows everything.',
        "  rule:7,12",
        "  tag:a failure mode,another   tag:any   tag:none",
        *(f"  {name}:{','.join(values)}" for name, values in CHOICES.items()),
    ]
)


def filter_form(session: Session) -> Form:
    fields = {"Show": TextInput(session.queue.filter.typed)}
    return Form("Filter", fields, lambda values: set_filter(session, values["Show"]), _HOW, verb="filter")
