"""The header, and the lines under the panes."""

from reviewer.basics.text import count, one_line
from reviewer.model.live_run import LiveRun
from reviewer.model.run_summary import RunSummary
from reviewer.model.verdict import Suggestion
from reviewer.presentation.phrases import MARKS, SUGGESTS
from reviewer.review.history import describe
from reviewer.tui.drawing.pieces import Piece, joined
from reviewer.tui.drawing.wrapping import spread
from reviewer.tui.panes.run_marks import spinner
from reviewer.tui.state.session import Session
from reviewer.tui.widgets.bar import key_hints, wrap


def header(session: Session, width: int) -> list[list[Piece]]:
    suite, queue, roomy = session.workspace.totals.of_suite(), session.queue, width >= 120
    name = Piece(one_line(suite.name, 40 if roomy else 16), "bold")
    left = [*joined([name, f"All {count(len(suite.rules), 'rule')}" if roomy else ""]), Piece("   "), *_agent(session)]
    modes = [
        Piece("blind" * queue.blind, "caution bold"),
        Piece(f"{queue.order} order" * (queue.order == "random" or roomy), "dim"),
    ]
    progress = f"{suite.reviewed:,} of {suite.runs:,} reviewed"
    if session.batches:
        right = joined([_running(session), Piece(progress if roomy else "")])
    else:
        right = joined(
            [*modes, progress, Piece(f"{queue.left:,} left" if roomy or queue.filter or queue.blind else "", "bold")]
        )
    return [spread(left, right, width)]


def _agent(session: Session) -> list[Piece]:
    live = session.cursor.run
    if isinstance(live, LiveRun):
        names = [batch.agent.name for batch in session.batches if live in batch.live]
        return joined([*(Piece(name, "agent") for name in names), Piece("live", "live bold")])
    if (run := session.run) is None:
        return []
    agent = session.workspace.agent(run.agent)
    model = str(session.workspace.run(run.id).details.get("model") or agent.model)
    how = "recorded" if session.workspace.is_recorded(run.id) else "imported" if agent.brief is None else ""
    changed = "older prompt" if agent.brief not in (None, session.workspace.prompt_hash) else ""
    origin = Piece("replay", "caution bold") if session.replay else Piece(how, "dim")
    return joined(
        [
            Piece(model * (model != "unknown"), "agent"),
            agent.name if agent.name != agent.model else "",
            origin,
            Piece(changed, "caution"),
        ]
    )


def _running(session: Session) -> Piece:
    from reviewer.running.pace import duration

    done, total = sum(batch.done for batch in session.batches), sum(batch.total for batch in session.batches)
    seconds = max((batch.seconds_left for batch in session.batches), default=0)
    left = f", {duration(seconds)} left" if seconds else ""
    return Piece(f"{spinner().text} {done:,} of {count(total, 'run')} done{left}", "live bold")


def status(session: Session, width: int, rows: int) -> list[list[Piece]]:
    """What machines and people say of the run, then the notice. A long notice takes the rows that it needs."""
    workspace, run = session.workspace, session.run
    notice = session.notice
    if not notice.text and (problems := workspace.suite_problems or workspace.problems):
        lead = (
            "The suite on disk has mistakes, so the last good one is shown"
            if workspace.suite_problems
            else "Stored data was left unread"
        )
        notice = Piece(one_line(f"{lead} (g for details): {problems[0].message}", width), "broken")
    last = wrap([notice], width, 8) if notice.text else []
    facts = [pieces for pieces in (_verdicts(session, run), _suggestions(session, run)) if pieces] if run else []
    room = max(rows - len(last), 0)
    lines: list[list[Piece]] = []
    for place, pieces in enumerate(facts[:room]):
        lines += wrap(pieces, width, room - len(lines) - len(facts[place + 1 : room]))
    return [*lines, *[[]] * (rows - len(lines) - len(last)), *last]


def suggestion_pieces(suggestion: Suggestion) -> list[Piece]:
    turn = f" (turn {suggestion.turn})" if suggestion.turn and suggestion.by != "checks" else ""
    lead = Piece(f"{SUGGESTS[suggestion.by]} {suggestion.verdict}{turn}", suggestion.verdict, "H")
    return [lead, Piece(suggestion.why and f": {suggestion.why}", "", "H")]


def _suggestions(session: Session, run: RunSummary) -> list[Piece]:
    if session.hides(run):
        return [Piece("Blind: suggestions and others' verdicts show once you have given yours.", "dim")]
    found = sorted(session.workspace.suggestions.on(run), key=lambda suggestion: suggestion.verdict != "broken")
    pieces = [piece for suggestion in found for piece in (Piece("  "), *suggestion_pieces(suggestion))][1:]
    return [piece._replace(text=piece.text[:2000]) for piece in pieces]


def _verdicts(session: Session, run: RunSummary) -> list[Piece]:
    standing = session.standing(run)
    said = [Piece("Disputed: S settles it", "disputed bold", "S")] if standing.verdict == "disputed" else []
    if standing.stale:
        said.append(Piece("~ Stale: judged against an earlier wording (H shows it)", "caution", "H"))
    unattached = [note for who, note in standing.comments.items() if who not in standing.opinions and note.comment]
    other_rules = [] if session.hides(run) else session.workspace.other_standings(run).values()
    elsewhere = [event for other in other_rules for event in other.opinions.values()]
    for event in [*filter(None, [standing.settlement]), *standing.opinions.values(), *elsewhere, *unattached][:12]:
        words = f"{event.reviewer}: {describe(event)}{', carried' * (event.via == 'carried')}"
        mark = f"{MARKS[event.verdict]} " if event.verdict else ""
        said.append(
            Piece(mark + words + (event.comment and f" “{one_line(event.comment, 200)}”"), event.verdict or "", "H")
        )
    return joined(said)


def keys(session: Session, width: int) -> list[list[Piece]]:
    run = session.run
    hints = (
        [("Esc", "stop")] if session.batches or session.replay else [("Esc", "unfilter")] * bool(session.queue.filter)
    )
    if run is not None and run.status != "failed":
        group = len(session.workspace.groups.of_run(run))
        hints += [("y", "kept"), ("n", "broken"), ("s", "unsure")]
        hints += [("Y", f"all {group} kept"), ("N", "all broken")] if group > 1 else []
        hints += [("u", "undo"), ("c", "comment"), ("r", "run"), ("/", "filter"), ("x", "export")]
        hints += [("t", "talk"), ("p", "replay"), ("e", "edit"), ("!", "wrong test")]
    else:
        hints += [("Tab", "next run"), ("r", "run"), ("u", "undo"), ("/", "filter"), ("x", "export"), ("a", "add")]
        hints += [("e", "edit"), ("R", "run all"), ("A", "agreement"), ("C", "compare")]
    return [key_hints([*hints, ("?", "help"), ("q", "quit")], width, keep=2)]
