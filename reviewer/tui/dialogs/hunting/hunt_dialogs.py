"""The form that starts a hunt or a shrink, and the page that says what came of it."""

from collections.abc import Callable, Iterable
from typing import ClassVar

from textual.binding import Binding, BindingType

from reviewer.assist.hunting.expedition import Expedition
from reviewer.basics.errors import UserError
from reviewer.tui.dialogs.common.dialog import NextScreen
from reviewer.tui.dialogs.common.form import Form, Values
from reviewer.tui.dialogs.common.form_fields import TextInput
from reviewer.tui.dialogs.common.reading_dialog import ReadingDialog
from reviewer.tui.drawing.pieces import GAP, block
from reviewer.tui.widgets.bar import KeyHint

_BUDGET, _SEED = "Budget", "Seed"
_MOST = 999_999_999


def hunt_form(
    heading: str, planned: Expedition, left_out: Iterable[str], start: Callable[[int, int | None], None]
) -> Form:
    def save(values: Values) -> None:
        start(_number(values, _BUDGET, least=1), _number(values, _SEED, least=0) if values[_SEED].strip() else None)

    fields = {_BUDGET: _budget_field(planned), _SEED: TextInput("", "Optional: the same seed makes the same tries")}
    note = "It varies the cases as real people do, and saves what breaks a rule as a draft."
    return Form(heading, fields, save, " ".join([note, _budget_note(planned), *left_out]), verb="hunt")


def shrink_form(heading: str, planned: Expedition, start: Callable[[int], None]) -> Form:
    note = (
        f"It cuts the human's words while the rule still breaks, and saves the rest as a draft. {_budget_note(planned)}"
    )
    fields = {_BUDGET: _budget_field(planned)}
    return Form(heading, fields, lambda values: start(_number(values, _BUDGET, least=1)), note, verb="shrink")


def _budget_field(planned: Expedition) -> TextInput:
    field = TextInput(str(planned.budget.total))
    field.select_on_focus = True  # so that a typed number replaces it, and does not make 300 into 30050
    return field


def _budget_note(planned: Expedition) -> str:
    helper = planned.means.helper
    also = f" and the helper, {helper.name or helper.model}" if helper else ""
    return f"The budget is the most calls to make to {planned.version.name}{also}. You can review meanwhile."


def _number(values: Values, label: str, least: int) -> int:
    typed = values[label].strip().replace(",", "")
    if not (typed.isdecimal() and len(typed) <= len(str(_MOST)) and int(typed) >= least):
        raise UserError(f"The {label.lower()} must be a whole number from {least} to {_MOST:,}.")
    return int(typed)


class EndingDialog(ReadingDialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("D", "decide")]

    def __init__(self, heading: str, paragraphs: Iterable[str], drafts: Callable[[], NextScreen] | None = None) -> None:
        """`drafts` is given if there are finds to decide on."""
        blocks = [each for text in paragraphs for each in (*map(block, text.split("\n")), GAP)]
        super().__init__(heading, blocks[:-1], [KeyHint("D", "accept or reject")] if drafts else [])
        self._drafts = drafts

    def action_decide(self) -> None:
        if self._drafts:
            self.finish(self._drafts)
