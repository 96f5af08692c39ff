"""All rules at a glance."""

from collections import Counter
from collections.abc import Iterator

from reviewer.basics.text import count, one_line
from reviewer.model.totals.results import RuleResult, SuiteResult, Suspects
from reviewer.presentation import phrases
from reviewer.presentation.cautions import uncounted_notes
from reviewer.tui.drawing.pieces import GAP, Block, Piece, block, joined
from reviewer.tui.drawing.wrapping import spread
from reviewer.tui.panes.run_marks import FLAG, SUSPECT, outcome_mark
from reviewer.tui.state.cursor import Cursor
from reviewer.tui.state.session import Session


def overview_blocks(session: Session, width: int) -> Iterator[Block]:
    workspace = session.workspace
    suite, suspects = workspace.totals.of_suite(), session.suspects()
    for problem in [*workspace.suite_problems, *workspace.problems]:
        yield block(Piece(session.within_suite(problem), "broken"))
    if drafts := workspace.suite.drafts:
        yield block(
            Piece(f"{count(drafts, 'draft')} by a model to accept or reject: ", "caution"), Piece("D", "key"), link="D"
        )
    if not suite.rules:
        yield block("There are no rules yet. ", Piece("a", "key", "a"), " adds one.")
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
    id_width = min(max(len(rule.rule.id) for rule in suite.rules), 12)
    for result in suite.rules:
        if result.rule.id in session.outline.cases:
            row = _row(result, suspects.in_rule(result.rule.id), id_width, width, session.queue.blind)
            yield block(*row, link=Cursor(result.rule.id))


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


def _row(result: RuleResult, suspected: int, id_width: int, width: int, blind: bool) -> list[Piece]:
    rule = result.rule
    mark = outcome_mark("open" if blind else result.outcome)
    if suspected and not blind and result.outcome == "open":
        mark = Piece(SUSPECT, "broken")
    left = [mark, Piece(f" {rule.id:>{id_width}} ", "dim")]
    left.append(Piece(phrases.rule_title(rule, 200)))
    if rule.title and width >= 96:
        left.append(Piece(f"  {one_line(rule.text, 200)}", "dim"))
    if blind:
        return spread(left, [], width)
    score = "Broken" if result.broken_elsewhere and not result.broken else phrases.kept_in(result)
    right = [Piece(f"{score:<15}", result.outcome)]
    if width >= 64:
        right = [
            Piece(f"{phrases.KINDS[rule.kind]:<10}", "dim"),
            *right,
            Piece(f" {result.evidence.capitalize():<14}", "dim"),
        ]
    if width >= 96:
        cases = [Piece(FLAG, "caution") if case.flag else outcome_mark(case.outcome) for case in result.cases[:8]]
        right = [*cases, Piece(f"{'›' * (len(result.cases) > 8):<{10 - len(cases)}}", "dim"), *right]
    right.append(Piece(f"{f'{result.reviewed:,}/{result.runs:,} runs':>12}", "dim"))
    return spread(left, right, width)
