"""The lines under the panes: what people and machines say of the run, and the latest notice."""

from reviewer.basics.text import one_line
from reviewer.model.run_summary import RunSummary
from reviewer.model.totals.standing import Standing
from reviewer.model.verdict import Event, Suggestion
from reviewer.presentation.phrases import MARKS, SUGGESTS, reason
from reviewer.review.history import describe
from reviewer.tui.drawing.links import KeyClicked
from reviewer.tui.drawing.pieces import Piece, joined
from reviewer.tui.drawing.wrapping import wrap
from reviewer.tui.panes.bars.first_steps import what_to_do
from reviewer.tui.state.session import Session

_OPENS_HISTORY = KeyClicked.link("H")
_MOST_EVENTS = 12


def status_lines(session: Session, width: int, rows: int) -> list[list[Piece]]:
    """`rows` lines, unless the notice or the first steps need more."""
    notice, run = _notice(session, width), session.run
    notice_lines = wrap([notice], width, 8) if notice.text else []
    room = max(rows - len(notice_lines), 0)
    if not notice_lines and (task := what_to_do(session, width)):
        notice_lines = wrap(task, width, 2)  # it takes no room from the reasons
    paragraphs = [_verdicts(session, run), _suggestions(session, run)] if run else []
    paragraphs = [pieces for pieces in paragraphs if pieces][:room]
    lines: list[list[Piece]] = []
    for number, pieces in enumerate(paragraphs, 1):
        still_to_come = len(paragraphs) - number  # each needs at least one line
        lines += wrap(pieces, width, room - len(lines) - still_to_come)
    padding: list[list[Piece]] = [[] for _ in range(rows - len(lines) - len(notice_lines))]
    return [*lines, *padding, *notice_lines]


def suggestion_pieces(suggestion: Suggestion) -> list[Piece]:
    turn = f" (turn {suggestion.turn})" if suggestion.turn and suggestion.by != "checks" else ""
    said = "that the rule does not apply" if suggestion.verdict == "na" else suggestion.verdict
    verdict = Piece(f"{SUGGESTS[suggestion.by]} {said}{turn}", suggestion.verdict)
    quote = f" “{one_line(suggestion.quote, 400)}”" if suggestion.quote and suggestion.by != "checks" else ""
    return [verdict, Piece(f": {reason(suggestion)}" if suggestion.why else ""), Piece(quote, "bold")]


def _notice(session: Session, width: int) -> Piece:
    if session.notice.text:
        return session.notice
    if problems := session.workspace.suite_problems:
        trouble = "The suite on disk has mistakes, so the last good one is shown"
    elif problems := session.workspace.problems:
        trouble = "Stored data was left unread"
    else:
        return session.notice
    return Piece(one_line(f"{trouble} (g for details): {problems[0].message}", width), "broken")


def _suggestions(session: Session, run: RunSummary) -> list[Piece]:
    if session.hides(run, session.focus.rule_id):
        return [Piece("Blind: suggestions and others' verdicts show once you have given yours.", "dim")]
    if session.focus.is_listed:
        return []  # they stand under the rule
    pieces: list[Piece] = []
    for suggestion in sorted(session.workspace.suggestions.on(run), key=lambda each: each.verdict != "broken"):
        if pieces:
            pieces.append(Piece("  "))
        pieces += [Piece(piece.text[:2000], piece.style, _OPENS_HISTORY) for piece in suggestion_pieces(suggestion)]
    return pieces


def _verdicts(session: Session, run: RunSummary) -> list[Piece]:
    standing, parts = session.standing(run, session.focus.rule_id), []
    if standing.verdict == "disputed":
        parts.append(Piece("Disputed: S settles it", "disputed bold", KeyClicked.link("S")))
    if standing.stale:
        parts.append(
            Piece("~ Judged before a rewording, so judge it again (H shows the old words)", "caution", _OPENS_HISTORY)
        )
    parts += [Piece(f"# {name}", "disputed", KeyClicked.link("#")) for name in session.focus.notes.modes]
    shown_elsewhere = session.focus.is_listed
    under_other_rules = (
        [] if shown_elsewhere or session.hides(run) else list(session.workspace.other_standings(run).values())
    )
    return joined([*parts, *map(_event_piece, _events(standing, under_other_rules)[:_MOST_EVENTS])])


def _events(standing: Standing, under_other_rules: list[Standing]) -> list[Event]:
    """The settlement, the verdicts, and then the comments of people who gave no verdict."""
    events = [standing.settlement] if standing.settlement else []
    for each in (standing, *under_other_rules):
        events += each.opinions.values()
    return events + [
        event for who, event in standing.comments.items() if who not in standing.opinions and event.comment
    ]


def _event_piece(event: Event) -> Piece:
    mark = f"{MARKS[event.verdict]} " if event.verdict else ""
    carried = ", on the same answer of an earlier version" if event.via == "carried" else ""
    comment = f" “{one_line(event.comment, 200)}”" if event.comment else ""
    return Piece(f"{mark}{event.reviewer}: {describe(event)}{carried}{comment}", event.verdict or "", _OPENS_HISTORY)
