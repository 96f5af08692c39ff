"""What people and machines say about runs."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from reviewer.basics.records import Model
from reviewer.model.address import CaseAddress

Verdict = Literal["kept", "broken", "unsure", "na"]  # na: the rule does not apply to the run
RunVerdict = Literal["kept", "broken", "unsure", "disputed", "na"]
Via = Literal["app", "group", "carried", "command", "import"]
InView = Literal["suggestion", "no suggestion"]  # what the reviewer could see of the machines' opinions
Machine = Literal["checks", "judge", "imported"]
Source = Literal["people", "checks", "judge", "imported"]
EventType = Literal[
    "verdict", "settle", "comment", "tag", "untag", "rename", "flag", "unflag", "badly_played", "well_played", "undo"
]

MACHINES: tuple[Machine, ...] = ("checks", "judge", "imported")


class Suggestion(Model):
    """A machine's opinion. It never becomes a verdict by itself."""

    by: Machine
    verdict: Verdict
    why: str = ""
    turn: int | None = None
    quote: str = Field("", exclude_if=lambda quote: not quote)  # the words at fault. Format 1 has no such key

    @property
    def fits_format_1(self) -> bool:
        return self.verdict != "na" and not self.quote


class Judgement(Model):
    """A judge's suggestion. It applies to every run with this output, for as long as the wording stands."""

    wording: str
    output: str
    judge: str  # a hash of the judging model, its parameters and its instructions
    model: str
    suggestion: Suggestion
    learned_from: tuple[str, ...] = ()  # the cases, as RULE/CASE, whose verdicts it was shown as examples


@dataclass(slots=True, kw_only=True)
class Event:
    """One document in the `verdicts` table. Events are only ever added: a change or an undo is a new one.

    Not a pydantic model, because a store holds a hundred thousand of them. The store still validates each.
    """

    type: EventType = "verdict"
    id: str = ""
    action: str = ""  # shared by the events of one key press or command, which one undo takes back
    clock: int = 0  # greater than that of every event its writer had seen; orders events where `at` cannot
    at: str = ""
    reviewer: str
    via: Via = "app"
    rule: str = ""  # the rule that it was judged under, which need not be the rule of its case
    case: str = ""  # the run's case, as RULE/CASE
    run: str = ""
    wording: str = ""  # Wording.id of what was judged
    output: str = ""
    verdict: Verdict | None = None
    comment: str = ""
    turn: int | None = None  # the turn at fault
    field: str | None = None  # the field at fault
    sampled: bool = False  # the run came up in the random order
    targets: tuple[str, ...] = ()  # the action that an undo takes back, what a settlement overrules, or a tag's note
    in_view: InView | None = None  # None where nobody knows, as for a verdict from a script
    correction: str = ""  # what the agent should have sent in the turn at fault
    corrected_calls: str = ""  # the tool calls that it should have made there, as a JSON list
    corrected_message: int | None = None  # which of the agent's messages in that turn is replaced, from 1
    drops_correction: bool = False  # its giver takes their earlier correction off
    tags: tuple[str, ...] = ()  # failure modes, as they were typed. In a rename, the old name and then the new

    @property
    def is_about_play(self) -> bool:
        return self.type in ("badly_played", "well_played")

    @property
    def has_correction(self) -> bool:
        return bool(self.correction or self.corrected_calls)

    @property
    def fits_format_1(self) -> bool:
        """A release that knows only format 1 would pass over the rest in silence."""
        is_newer = self.has_correction or self.drops_correction or self.tags or self.is_about_play
        return self.verdict != "na" and not is_newer

    @property
    def is_whole(self) -> bool:
        if self.type == "rename":
            return len(self.tags) == 2
        return self.verdict is not None or self.type not in ("verdict", "settle")

    @property
    def address(self) -> CaseAddress:
        return CaseAddress(self.case)
