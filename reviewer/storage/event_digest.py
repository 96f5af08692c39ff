"""What is asked of all events at once. It is noted as they are read, so that none need be read again to tell."""

from dataclasses import dataclass, field

from reviewer.model.address import CaseAddress
from reviewer.model.notes import bears_on_notes
from reviewer.model.totals.standing import BY_CLOCK
from reviewer.model.verdict import Event


@dataclass
class EventDigest:
    earliest: dict[str, Event] = field(default_factory=dict)  # under each spelling of a reviewer's name
    noted: set[CaseAddress] = field(default_factory=set)  # the cases that have a note or a tag
    naming: set[CaseAddress] = field(default_factory=set)  # those that can bear on what a failure mode is called
    played: set[CaseAddress] = field(default_factory=set)  # those with a word on how the human was played

    def take(self, event: Event) -> None:
        first = self.earliest.get(event.reviewer)
        if first is None or (event.clock <= first.clock and BY_CLOCK(event) < BY_CLOCK(first)):
            self.earliest[event.reviewer] = event
        if bears_on_notes(event):
            self.noted.add(event.address)
        if event.tags or event.type == "undo":
            self.naming.add(event.address)
        if event.is_about_play:
            self.played.add(event.address)
