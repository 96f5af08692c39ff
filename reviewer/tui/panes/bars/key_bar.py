"""The bottom line: the keys that are of most use where the cursor is."""

from reviewer.model.run_summary import RunSummary
from reviewer.tui.drawing.pieces import Piece
from reviewer.tui.state.filtering import rule_to_sweep
from reviewer.tui.state.session import Session
from reviewer.tui.widgets.bar import KeyHint, fit_hints
from reviewer.tui.widgets.window_size import WIDE_COLUMNS

# The most useful come first, since a narrow screen drops hints from the end.
_VERDICTS = [KeyHint("y", "kept"), KeyHint("n", "broken"), KeyHint("s", "unsure")]
_DOES_NOT_APPLY = KeyHint("-", "does not apply")
_AMONG_RULES = [KeyHint(".", "rest kept"), KeyHint("v", "next rule")]
_ON_A_RUN = [
    KeyHint("u", "undo"),
    KeyHint("c", "comment"),
    KeyHint("%", "statistics"),
    KeyHint("r", "run again"),
    KeyHint("/", "filter"),
    KeyHint("#", "name the mistake"),
    KeyHint("w", "correct it"),
    KeyHint("x", "export"),
]
_ELSEWHERE = [
    KeyHint("Tab", "next run"),
    KeyHint("r", "run"),
    KeyHint("u", "undo"),
    KeyHint("%", "statistics"),
    KeyHint("/", "filter"),
    KeyHint("x", "export"),
    KeyHint("a", "add"),
    KeyHint("e", "edit"),
    KeyHint("R", "run all"),
    KeyHint("A", "agreement"),
    KeyHint("C", "compare"),
]
_NEED_NO_RUNS = ("r", "R", "/", "a", "e")
_REFUSED_IF_BLIND = ("%", "A", "C")
_MOST_HINTS = 11  # however wide the window is. ? lists the rest
_HELP = KeyHint("?", "help")
_ALWAYS = [_HELP, KeyHint("q", "quit")]


def key_lines(session: Session, width: int) -> list[list[Piece]]:
    hints = [hint for hint in _hints(session) if not (session.queue.blind and hint.key in _REFUSED_IF_BLIND)]
    if session.focus.is_listed and width < WIDE_COLUMNS:
        return [fit_hints([*hints, _HELP], width)]
    return [fit_hints([*hints[:_MOST_HINTS], *_ALWAYS], width, keep=len(_ALWAYS))]


def _hints(session: Session) -> list[KeyHint]:
    hints, run = _for_what_goes_on(session), session.run
    if run is None or run.status == "failed":
        hints += _away_from_runs(session)
    elif session.focus.is_listed:
        kept, broken, unsure = _VERDICTS
        verdicts = [kept, broken, _DOES_NOT_APPLY, *_AMONG_RULES, unsure]
        hints = [*hints, *verdicts] if session.batches or session.replay else [*verdicts, *hints]
        hints += [*_for_group(session, run), *_ON_A_RUN]
    else:
        hints += [*_VERDICTS, *_for_group(session, run), *_ON_A_RUN, _DOES_NOT_APPLY]
    return hints


def _for_what_goes_on(session: Session) -> list[KeyHint]:
    if session.batches or session.replay:
        return [KeyHint("Esc", "stop")]
    if session.run and session.queue.filter.words:
        return [KeyHint(")", "next match"), KeyHint("Esc", "clear filter")]
    return [KeyHint("Esc", "clear filter")] if session.queue.filter else []


def _away_from_runs(session: Session) -> list[KeyHint]:
    if not session.workspace.summaries:
        return [hint for hint in _ELSEWHERE if hint.key in _NEED_NO_RUNS]
    if rule_to_sweep(session) is None:
        return _ELSEWHERE
    return [KeyHint("Tab", "review this rule in every run"), *_ELSEWHERE[1:]]


def _for_group(session: Session, run: RunSummary) -> list[KeyHint]:
    size = len(session.workspace.groups.of_run(run))
    return [KeyHint("Y", f"all {size} kept"), KeyHint("N", "all broken")] if size > 1 else []
