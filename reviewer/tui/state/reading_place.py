"""Where the reader is within one conversation, and what they have unfolded there."""

from dataclasses import dataclass, field

from reviewer.review.faults import Spot


@dataclass
class ReadingPlace:
    spot: Spot | None = None  # the call, fault or match that a key or a click last went to
    steps: int = 0  # how many times one did, so that the pane goes there again
    folds: dict[int, bool] = field(default_factory=dict)  # whether it is unfolded, by an entry's place

    def go(self, spot: Spot) -> None:
        self.spot = spot
        self.steps += 1
