"""All that is known about a run: who marked it what and when, what machines said, and how it was made."""

from collections.abc import Iterator

from reviewer.basics.text import as_json, one_line, percent
from reviewer.model.run_summary import RunSummary
from reviewer.model.verdict import Via
from reviewer.presentation.phrases import MARKS
from reviewer.review.history import HistoryEntry, describe, history
from reviewer.tui.dialogs.common.reading_dialog import ReadingDialog
from reviewer.tui.drawing.pieces import GAP, Block, Piece, block, joined
from reviewer.tui.panes.bars.status_bar import suggestion_pieces
from reviewer.workspace.workspace import Workspace

_GIVEN: dict[Via, str] = {
    "app": "in the app",
    "group": "with its group",
    "carried": "on the same answer of an earlier version",
    "command": "by a command",
    "import": "imported",
}


def history_page(workspace: Workspace, run: RunSummary, rules: list[str], why_up: list[str]) -> ReadingDialog:
    marks = [each for entry in history(workspace, run) for each in _entry(entry)]
    blocks = [_heading("History"), *(marks or [block(Piece("Nobody has marked this run.", "dim"))])]
    if modes := workspace.notes(run).modes:
        blocks += [GAP, _heading("Failure modes"), *map(block, modes)]
    if suggestions := list(_suggestions(workspace, run, rules)):
        blocks += [GAP, _heading("Suggestions"), *suggestions]
    blocks += [GAP, _heading("The run"), *_how_it_was_made(workspace, run, why_up)]
    return ReadingDialog(f"A run of {run.address}", blocks)


def _suggestions(workspace: Workspace, run: RunSummary, rules: list[str]) -> Iterator[Block]:
    for rule_id in rules:
        name = Piece("" if rules == [run.rule] else f"Rule {rule_id}: ", "bold")
        for suggestion in workspace.suggestions.on(run, rule_id):
            yield block(name, *suggestion_pieces(suggestion))


def _heading(text: str) -> Block:
    return block(Piece(text, "human bold"))


def _entry(entry: HistoryEntry) -> Iterator[Block]:
    event, state, judged = entry
    style = "dim" if state else event.verdict or ""
    what = Piece(f"{MARKS[event.verdict]} {describe(event)}", style)
    circumstances = [Piece(event.at, "dim"), Piece(_GIVEN[event.via], "dim"), Piece(state, "caution")]
    yield block(*joined([what, event.reviewer, *circumstances]))
    if event.comment:
        yield block(f"“{event.comment}”", indent=2)
    if event.tags and event.type in ("verdict", "comment"):
        yield block(Piece("Tagged: ", "dim"), ", ".join(event.tags), indent=2)
    if event.correction:
        yield block(Piece("Should have said: ", "kept"), event.correction, indent=2)
    if event.corrected_calls:
        yield block(Piece("Should have called: ", "kept"), event.corrected_calls, indent=2)
    if judged:
        yield block(Piece(f"The rule then read: {judged.text.strip()}", "dim"), indent=2)
        if judged.expect:
            yield block(Piece(f"Expected then: {judged.expect.strip()}", "dim"), indent=2)


def _how_it_was_made(workspace: Workspace, run: RunSummary, why_up: list[str]) -> Iterator[Block]:
    whole, agent = workspace.run(run.id), workspace.agent(run.agent)
    sure = None if run.confidence is None else f"{percent(run.confidence)} sure whether to go to a person"
    facts = {
        "why now": ", ".join(why_up) or None,
        "id": run.id,
        "made": whole.at,
        "status": run.status,
        "confidence": sure,
        "agent": agent.name,
        "model": agent.model,
        "version": agent.version,
        "parameters": agent.parameters,
    }
    for name, value in [*facts.items(), *whole.usage.model_dump().items(), *whole.details.items()]:
        if value not in (None, {}, []):
            text = one_line(value if isinstance(value, str) else as_json(value), 2000)
            yield Block((Piece(f"{name.replace('_', ' '):<14} ", "dim"), Piece(text)), hang=Piece(" " * 15))
