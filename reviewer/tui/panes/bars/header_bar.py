"""The top line: the suite, the agent that made the run on screen, and the progress."""

from reviewer.basics.text import count, one_line
from reviewer.model.live_run import LiveRun
from reviewer.model.run_summary import RunSummary
from reviewer.model.share import Share
from reviewer.model.totals.results import SuiteResult
from reviewer.tui.drawing.pieces import Piece, joined
from reviewer.tui.drawing.wrapping import spread
from reviewer.tui.panes.run_marks import spinner
from reviewer.tui.state.session import Session
from reviewer.tui.widgets.window_size import WIDE_COLUMNS
from reviewer.workspace.share_workspace import lot

_ORDERS = {"risk": "likely breaks first", "random": "random order", "suite": "suite order"}


def header_lines(session: Session, width: int) -> list[list[Piece]]:
    suite, roomy = session.workspace.totals.of_suite(patience=0), width >= WIDE_COLUMNS
    name = Piece(one_line(suite.name, 40 if roomy else 16), "bold")
    rules = f"All {count(len(suite.rules), 'rule')}" if roomy else ""
    left = [*joined([name, rules]), Piece("   "), *_agent(session)]
    if session.indexing is not None:
        left.insert(1, Piece(f" (indexing: {session.indexing or 'starting'})", "live"))
    return [spread(left, _search_progress(session) or _progress(session, suite, roomy), width)]


def _search_progress(session: Session) -> list[Piece]:
    if session.searching is None:
        return []
    percent = session.searching.search.percent_read
    return [Piece("still searching…" if percent is None else f"still searching: {percent}% read", "live bold")]


def _agent(session: Session) -> list[Piece]:
    live, run = session.cursor.run, session.run
    if isinstance(live, LiveRun):
        names = [Piece(batch.agent.name, "agent") for batch in session.batches if live in batch.live]
        return joined([*names, Piece("live", "live bold")])
    return _agent_of_stored_run(session, run) if run else []


def _agent_of_stored_run(session: Session, run: RunSummary) -> list[Piece]:
    workspace = session.workspace
    agent = workspace.agent(run.agent)
    model = str(workspace.run(run.id).details.get("model") or agent.model)
    parts = [] if model == "unknown" else [Piece(model, "agent")]
    if agent.name != agent.model:
        parts.append(Piece(agent.name))
    if session.replay:
        parts.append(Piece("replay", "caution bold"))
    elif workspace.is_recorded(run.id):
        parts.append(Piece("recorded", "dim"))
    elif agent.brief is None:
        parts.append(Piece("imported", "dim"))
    if agent.brief not in (None, workspace.prompt_hash):
        parts.append(Piece("older prompt", "caution"))
    return joined(parts)


def _progress(session: Session, suite: SuiteResult, roomy: bool) -> list[Piece]:
    queue, reviewed = session.queue, _reviewed(session, suite)
    if session.batches:
        return joined([*_batch_progress(session), reviewed if roomy else ""])
    parts = [Piece("blind", "caution bold")] if queue.blind else []
    if roomy or queue.order == "random":
        parts.append(Piece(_ORDERS[queue.order], "dim"))
    if queue.share:
        return joined([*parts, *_share_progress(session, queue.share, reviewed, roomy)])
    parts.append(Piece(reviewed))
    if roomy or queue.filter or queue.blind:
        parts.append(Piece(f"{queue.left:,} left{' for you' if queue.blind else ''}", "bold"))
    return joined(parts)


def _share_progress(session: Session, share: Share, reviewed: str, roomy: bool) -> list[Piece]:
    """The whole suite's progress stands beside a share that is done, so that the one is not taken for the other."""
    queue, run = session.queue, session.run
    parts = [Piece(f"share {share}{', filtered' if queue.filter else ''}: {queue.left:,} left", "bold")]
    if run and not share.holds(lot(session.workspace, run)):
        parts.insert(0, Piece("not your run", "caution bold"))
    elif run and share.overlaps(lot(session.workspace, run)):
        parts.insert(0, Piece("overlap", "dim"))
    if roomy or run is None or not queue.left:
        parts.append(Piece(f"all shares: {reviewed}"))
    return parts


def _reviewed(session: Session, suite: SuiteResult) -> str:
    """A run is reviewed once it has a verdict under every rule that applies to it."""
    if not session.workspace.general_rules:
        return f"{suite.reviewed:,} of {count(suite.runs, 'run')} reviewed"
    runs = session.workspace.totals.tallies(patience=0).overall
    if not runs.is_complete:
        return "still counting…"
    return f"{runs.applies - runs.number(None):,} of {count(runs.applies, 'run')} reviewed"


def _batch_progress(session: Session) -> list[Piece]:
    from reviewer.running.pace import duration

    done = sum(batch.done for batch in session.batches)
    total = sum(batch.total for batch in session.batches)
    seconds = max(batch.seconds_left for batch in session.batches)
    left = f", {duration(seconds)} left" if seconds else ""
    progress = Piece(f"{spinner().text} {done:,} of {count(total, 'run')} done{left}", "live bold")
    return [Piece(f"share {session.queue.share}", "bold"), progress] if session.queue.share else [progress]
