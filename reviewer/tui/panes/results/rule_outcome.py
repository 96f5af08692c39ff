"""The outcome that the tree and the overview show for a rule."""

from reviewer.model.totals.results import RuleResult
from reviewer.model.totals.tally import Outcome


def shown_outcome(result: RuleResult) -> Outcome:
    """A rule that applied to no run is not kept, but nor is it waiting for a verdict."""
    if result.is_general:
        tally = result.tally
        applies_to_none = tally.is_complete and tally.runs > 0 and not tally.applies
    else:
        applies_to_none = not result.of and bool(result.unflagged)
    return "na" if applies_to_none and result.outcome == "open" else result.outcome
