"""All that is known about a run: who marked it what and when, what machines said, and how it was made."""

from collections.abc import Iterator

from reviewer.basics.text import as_json, one_line, percent
from reviewer.model.run_summary import RunSummary
from reviewer.presentation.phrases import MARKS, confidence_source
from reviewer.review.history import HistoryEntry, describe, history
from reviewer.tui.drawing.pieces import GAP, Block, Piece, block, joined
from reviewer.tui.panes.bars.status_bar import suggestion_pieces
from reviewer.workspace.workspace import Workspace


def details_blocks(workspace: Workspace, run: RunSummary, why: list[str]) -> Iterator[Block]:
    yield block(Piece("History", "human bold"))
    happenings = history(workspace, run)
    for happening in happenings:
        yield from _happening(happening)
    if not happenings:
        yield block(Piece("Nobody has marked this run.", "dim"))
    if suggested := workspace.suggestions.on(run):
        yield from (GAP, block(Piece("Suggestions", "human bold")))
        yield from (block(*(piece._replace(link=None) for piece in suggestion_pieces(each))) for each in suggested)
    yield from (GAP, block(Piece("The run", "human bold")))
    whole, agent = workspace.run(run.id), workspace.agent(run.agent)
    sure = None if run.confidence is None else f"{percent(run.confidence)}, {confidence_source(run.confidence_from)}"
    facts = {"up for": ", ".join(why) or None, "id": run.id, "made": whole.at, "status": run.status, "confidence": sure}
    about = {"agent": agent.name, "model": agent.model, "version": agent.version, "parameters": agent.parameters}
    for name, value in [*facts.items(), *about.items(), *whole.usage.model_dump().items(), *whole.details.items()]:
        if value not in (None, {}, []):
            text = one_line(value if isinstance(value, str) else as_json(value), 2000)
            yield Block((Piece(f"{name.replace('_', ' '):<14} ", "dim"), Piece(text)), hang=Piece(" " * 15))


def _happening(happening: HistoryEntry) -> Iterator[Block]:
    event, state, judged = happening
    said = Piece(f"{MARKS[event.verdict]} {describe(event)}", "dim" if state else event.verdict or "")
    yield block(
        *joined([said, event.reviewer, Piece(event.at, "dim"), Piece(event.via, "dim"), Piece(state, "caution")])
    )
    if event.comment:
        yield block(f"“{event.comment}”", indent=2)
    if judged:
        yield block(Piece(f"The rule then read: {judged.text.strip()}", "dim"), indent=2)
        yield from [block(Piece(f"Expected then: {judged.expect.strip()}", "dim"), indent=2)] if judged.expect else []
