"""The failure modes as the report shows them: ranked, each with a few of its runs. See templates/failure_modes.html."""

from typing import NamedTuple

from reviewer.model.transcript import said_in_turn
from reviewer.presentation.report.run_findings import run_to_show
from reviewer.workspace.failure_modes import FailureMode, FailureModes, Sighting
from reviewer.workspace.workspace import Workspace

MOST_EXAMPLES = 3
MOST_WITH_EXAMPLES = 50  # failure modes


class Example(NamedTuple):
    sighting: Sighting
    words: str  # the agent's, in the turn that was named


class ShownMode(NamedTuple):
    mode: FailureMode
    examples: list[Example]


def shown_modes(workspace: Workspace, modes: FailureModes) -> list[ShownMode]:
    return [
        ShownMode(mode, _examples(workspace, mode) if place < MOST_WITH_EXAMPLES else [])
        for place, mode in enumerate(modes.ranked)
    ]


def _examples(workspace: Workspace, mode: FailureMode) -> list[Example]:
    """Those with a note and a turn say the most."""
    telling = sorted(mode.sightings, key=lambda each: (not each.notes, not each.turn))
    return [Example(each, _words(workspace, each)) for each in telling[:MOST_EXAMPLES]]


def _words(workspace: Workspace, sighting: Sighting) -> str:
    run, turn = run_to_show(workspace, sighting.run), sighting.turn
    return said_in_turn(run, turn) if turn and 1 <= turn <= len(run.turns) else ""
