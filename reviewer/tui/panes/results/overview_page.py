"""All rules at a glance."""

from collections import Counter
from collections.abc import Iterator

from reviewer.basics.text import count, one_line
from reviewer.model.totals.results import RuleResult, SuiteResult, Suspects
from reviewer.presentation import phrases
from reviewer.presentation.cautions import uncounted_notes
from reviewer.tui.drawing.links import KeyClicked
from reviewer.tui.drawing.pieces import GAP, Block, Piece, block, joined, key_piece
from reviewer.tui.drawing.wrapping import spread
from reviewer.tui.panes.clicks import PlaceClicked
from reviewer.tui.panes.run_marks import FLAG, SUSPECT, outcome_mark
from reviewer.tui.state.cursor import Cursor
from reviewer.tui.state.session import Session

_MEDIUM, _WIDE = 64, 96  # widths of the pane
_MOST_MARKS = 8  # one for each case


def overview_blocks(session: Session, width: int) -> Iterator[Block]:
    workspace = session.workspace
    suite, suspects = workspace.totals.of_suite(patience=0), workspace.suspects.find(0)
    for problem in [*workspace.suite_problems, *workspace.problems]:
        yield block(Piece(session.within_suite(problem), "broken"))
    if drafts := workspace.suite.drafts:
        waiting = Piece(f"{count(drafts, 'draft')} by a model to accept or reject: ", "caution")
        yield block(waiting, Piece("D", "key"), link=KeyClicked.link("D"))
    if not suite.rules:
        yield block("There are no rules yet. ", key_piece("a"), " adds one.")
        return
    if session.queue.blind:
        yield block(Piece("Results are hidden in blind mode.", "dim"))
    else:
        yield from _totals(suite, suspects)
    cautions = [*phrases.cautions(suite), *uncounted_notes(workspace, suite)]
    yield from (block(Piece(caution, "caution")) for caution in cautions)
    if suite.note:
        yield block(Piece(suite.note.strip(), "dim"))
    yield GAP
    yield from _rows(session, suite, suspects, width)


def _totals(suite: SuiteResult, suspects: Suspects) -> Iterator[Block]:
    tally, suspected = Counter(rule.outcome for rule in suite.rules), phrases.suspects(suspects, suite.rules)
    styles = {"kept": "bold" if suspected else "kept bold", "broken": "broken bold", "open": "open bold"}
    outcomes = [
        Piece(f"{phrases.MARKS[word]} {tally[word]:,} {word}", styles[word]) for word in ("kept", "broken", "open")
    ]
    yield block(*joined(outcomes, "    "))
    if suspected:
        yield block(Piece(f"{SUSPECT} {suspected}", "broken bold"))
    if chances := phrases.pass_k(suite):
        yield block(Piece(chances, "dim"))


def _rows(session: Session, suite: SuiteResult, suspects: Suspects, width: int) -> Iterator[Block]:
    id_width = min(max(len(result.rule.id) for result in suite.rules), 12)
    for result in suite.rules:
        rule = result.rule
        if rule.id not in session.outline.cases:
            continue
        if session.queue.blind:
            mark, columns = outcome_mark("open"), []
        else:
            mark, columns = _mark(result, suspects), _columns(result, width)
        name = [mark, Piece(f" {rule.id:>{id_width}} ", "dim"), Piece(phrases.rule_title(rule, 200))]
        if rule.title and width >= _WIDE:
            name.append(Piece(f"  {one_line(rule.text, 200)}", "dim"))
        yield block(*spread(name, columns, width), link=PlaceClicked.link(Cursor(rule.id)))


def _mark(result: RuleResult, suspects: Suspects) -> Piece:
    if result.outcome == "open" and suspects.in_rule(result.rule.id):
        return Piece(SUSPECT, "broken")
    return outcome_mark(result.outcome)


def _columns(result: RuleResult, width: int) -> list[Piece]:
    """What stands to the right of a rule's name. A wider pane has more."""
    score = "Broken" if result.broken_elsewhere and not result.broken else phrases.kept_in(result)
    columns = [Piece(f"{score:<15}", result.outcome)]
    if width >= _MEDIUM:
        kind, evidence = phrases.KINDS[result.rule.kind], result.evidence.capitalize()
        columns = [Piece(f"{kind:<10}", "dim"), *columns, Piece(f" {evidence:<14}", "dim")]
    if width >= _WIDE:
        columns = [*_case_marks(result), *columns]
    reviewed = f"{result.reviewed:,}/{result.runs:,} runs"
    return [*columns, Piece(f"{reviewed:>12}", "dim")]


def _case_marks(result: RuleResult) -> list[Piece]:
    marks = [Piece(FLAG, "caution") if case.flag else outcome_mark(case.outcome) for case in result.cases[:_MOST_MARKS]]
    more = "›" if len(result.cases) > _MOST_MARKS else ""
    return [*marks, Piece(more.ljust(_MOST_MARKS + 2 - len(marks)), "dim")]
