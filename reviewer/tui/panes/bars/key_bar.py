"""The bottom line: the keys that are of most use where the cursor is."""

from reviewer.tui.drawing.pieces import Piece
from reviewer.tui.state.session import Session
from reviewer.tui.widgets.bar import KeyHint, fit_hints

# The most useful come first, since a narrow screen drops hints from the end.
_VERDICTS = [KeyHint("y", "kept"), KeyHint("n", "broken"), KeyHint("s", "unsure")]
_ON_A_RUN = [
    KeyHint("u", "undo"),
    KeyHint("c", "comment"),
    KeyHint("r", "run"),
    KeyHint("/", "filter"),
    KeyHint("x", "export"),
    KeyHint("t", "talk"),
    KeyHint("p", "replay"),
    KeyHint("e", "edit"),
    KeyHint("!", "wrong test"),
]
_ELSEWHERE = [
    KeyHint("Tab", "next run"),
    KeyHint("r", "run"),
    KeyHint("u", "undo"),
    KeyHint("/", "filter"),
    KeyHint("x", "export"),
    KeyHint("a", "add"),
    KeyHint("e", "edit"),
    KeyHint("R", "run all"),
    KeyHint("A", "agreement"),
    KeyHint("C", "compare"),
]
_ALWAYS = [KeyHint("?", "help"), KeyHint("q", "quit")]


def key_lines(session: Session, width: int) -> list[list[Piece]]:
    hints, run = [], session.run
    if session.batches or session.replay:
        hints.append(KeyHint("Esc", "stop"))
    elif session.queue.filter:
        hints.append(KeyHint("Esc", "unfilter"))
    if run is None or run.status == "failed":
        hints += _ELSEWHERE
    else:
        hints += _VERDICTS
        group_size = len(session.workspace.groups.of_run(run))
        if group_size > 1:
            hints += [KeyHint("Y", f"all {group_size} kept"), KeyHint("N", "all broken")]
        hints += _ON_A_RUN
    return [fit_hints([*hints, *_ALWAYS], width, keep=len(_ALWAYS))]
