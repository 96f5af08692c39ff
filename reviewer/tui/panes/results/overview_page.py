"""All rules at a glance."""

from collections import Counter
from collections.abc import Iterator

from reviewer.basics.text import count, one_line
from reviewer.model.suite import Suite
from reviewer.model.totals.results import RuleResult, SuiteResult, Suspects
from reviewer.model.totals.tally import Outcome, Tally
from reviewer.presentation import certainty, hunted_notes, phrases
from reviewer.presentation.cautions import uncounted_notes, unrun_cases
from reviewer.tui.drawing.links import KeyClicked
from reviewer.tui.drawing.pieces import GAP, Block, Piece, block, joined, key_piece
from reviewer.tui.drawing.wrapping import spread
from reviewer.tui.panes.clicks import PlaceClicked
from reviewer.tui.panes.results.rule_outcome import shown_outcome
from reviewer.tui.panes.run_marks import FLAG, SUSPECT, outcome_mark
from reviewer.tui.state.cursor import Cursor
from reviewer.tui.state.session import Session

_MEDIUM, _WIDE = 64, 96  # widths of the pane
_MOST_MARKS = 8  # one for each case
_MOST_MODES = 5


def overview_blocks(session: Session, width: int) -> Iterator[Block]:
    workspace = session.workspace
    suite, suspects = workspace.totals.of_suite(patience=0), workspace.suspects.find(0)
    for problem in [*workspace.suite_problems, *workspace.problems]:
        yield block(Piece(session.within_suite(problem), "broken"))
    yield from _drafts(workspace.suite)
    if not suite.rules:
        yield block("There are no rules yet. ", key_piece("a"), " adds one.")
        return
    if session.queue.blind:
        yield block(Piece("Results are hidden in blind mode.", "dim"))
    else:
        yield from _totals(suite, suspects)
    cautions = [*phrases.cautions(suite), *uncounted_notes(workspace, suite), unrun_cases(workspace, suite)]
    yield from (block(Piece(caution, "caution")) for caution in cautions if caution)
    if suite.note:
        yield block(Piece(suite.note.strip(), "dim"))
    yield GAP
    if not session.queue.blind and suite.runs:
        yield block(*spread([Piece("Rule", "dim")], [Piece("Reviewed", "dim")], width))
    yield from _rows(session, suite, suspects, width)
    yield from _failure_modes(session, width)


def _drafts(suite: Suite) -> Iterator[Block]:
    finds = len(hunted_notes.finds_waiting(suite.rules))
    for number, noun, whose in ((finds, "find", "of a hunt"), (suite.drafts - finds, "draft", "by a model")):
        if number:
            waiting = Piece(f"{count(number, noun)} {whose} to accept or reject: ", "caution")
            yield block(waiting, Piece("D", "key"), link=KeyClicked.link("D"))


def _failure_modes(session: Session, width: int) -> Iterator[Block]:
    if session.queue.blind:
        return
    modes, opens = session.workspace.failure_modes(), KeyClicked.link("M")
    if modes.runs:
        waiting = f"{count(len(modes.ungrouped), 'note')} to group" if modes.ungrouped else ""
        heading = joined([Piece("Failure modes", "bold"), Piece(waiting, "dim")])
        yield from (GAP, block(*spread(heading, [key_piece("M"), Piece(" opens")], width), link=opens))
    for mode in modes.ranked[:_MOST_MODES]:
        yield block(*spread([Piece(mode.name)], [Piece(count(len(mode.sightings), "run"), "dim")], width), link=opens)


def _totals(suite: SuiteResult, suspects: Suspects) -> Iterator[Block]:
    tally, suspected = Counter(map(shown_outcome, suite.rules)), _suspected(suite, suspects)
    unfinished = any(rule.is_general and not _is_settled(rule) for rule in suite.rules)
    kept = "bold" if suspected or unfinished else "kept bold"
    styles: dict[Outcome, str] = {"kept": kept, "broken": "broken bold", "open": "open bold"}
    outcomes = [
        Piece(f"{phrases.MARKS[word]} {tally[word]:,} {phrases.OUTCOMES[word].lower()}", style)
        for word, style in styles.items()
    ]
    if tally["na"]:
        outcomes.append(Piece(f"{phrases.MARKS['na']} {tally['na']:,} never applied", "caution bold"))
    yield block(*joined(outcomes, "    "))
    if suspected:
        yield block(Piece(f"{SUSPECT} {suspected}", "broken bold"))


def _is_settled(result: RuleResult) -> bool:
    return result.tally.is_complete and not result.tally.open


def _suspected(suite: SuiteResult, suspects: Suspects) -> str:
    """One run may look broken under several general rules, so their numbers cannot be added up."""
    if not any(rule.is_general for rule in suite.rules):
        return phrases.suspects(suspects, suite.rules)
    rules = sum(suspects.in_rule(result.rule.id) > 0 for result in suite.rules)
    found = f"{count(rules, 'rule has', 'rules have')} unreviewed runs that look broken." if rules else ""
    return found if suspects.complete else f"{found} Still checking…".strip()


def _rows(session: Session, suite: SuiteResult, suspects: Suspects, width: int) -> Iterator[Block]:
    id_width = min(max(len(result.rule.id) for result in suite.rules), 12)
    results = sorted(suite.rules, key=lambda result: not result.is_general)
    scores = [_score(result, suspects) for result in results]
    score_width = max(15, *(len(score.text) for score in scores))
    progress_width = max(12, *(len(_progress(result)) + 1 for result in suite.rules))
    for result, score in zip(results, scores, strict=True):
        rule = result.rule
        if rule.id not in session.outline.cases:
            continue
        if session.queue.blind:
            mark, columns = outcome_mark("open"), []
        else:
            mark = _mark(result, suspects)
            columns = _columns(result, score._replace(text=score.text.ljust(score_width)), width)
            columns.append(Piece(_progress(result).rjust(progress_width), "dim"))
        name = [mark, Piece(f" {rule.id:>{id_width}} ", "dim"), Piece(phrases.rule_title(rule, 200))]
        if rule.title and width >= _WIDE:
            name.append(Piece(f"  {one_line(rule.text, 200)}", "dim"))
        yield block(*spread(name, columns, width), link=PlaceClicked.link(Cursor(rule.id)))


def _mark(result: RuleResult, suspects: Suspects) -> Piece:
    if result.outcome == "open" and suspects.in_rule(result.rule.id):
        return Piece(SUSPECT, "broken")
    return outcome_mark(shown_outcome(result))


def _score(result: RuleResult, suspects: Suspects) -> Piece:
    if shown_outcome(result) == "na":
        return Piece("Never applied", "caution")
    if not result.is_general:
        is_broken_elsewhere = result.broken_elsewhere and not result.broken
        return Piece("Broken" if is_broken_elsewhere else phrases.score(result, unit=False), result.outcome)
    tally, suspected = result.tally, suspects.in_rule(result.rule.id)
    if not tally.is_complete:
        return Piece("Still counting", "open")
    if tally.broken:
        return Piece(f"Broken in {tally.broken:,} of {tally.applies:,}", "broken")
    if result.outcome == "broken":
        return Piece("Disputed", "broken")
    if suspected and suspects.complete:
        return Piece(f"{count(suspected, 'looks', 'look')} broken", "broken")
    return Piece(_kept_in_runs(tally), result.outcome)


def _kept_in_runs(tally: Tally) -> str:
    if tally.kept:
        return f"Kept in {tally.kept:,} of {tally.applies:,}{' so far' if tally.open else ''}"
    if not tally.runs:
        return "Not run yet"
    return "Not reviewed yet" if tally.number(None) == tally.applies else "No run decided yet"


def _progress(result: RuleResult) -> str:
    if not result.is_general:
        return f"{result.reviewed:,}/{result.runs:,} runs" if result.runs else ""
    tally = result.tally
    return f"{tally.applies - tally.number(None):,}/{tally.applies:,} runs" if tally.is_complete else ""


def _columns(result: RuleResult, score: Piece, width: int) -> list[Piece]:
    """What stands to the right of a rule's name. A wider pane has more."""
    columns = [score]
    if width >= _MEDIUM:
        kind, evidence = phrases.KINDS[result.rule.kind], certainty.level(result)
        columns = [Piece(f"{kind:<10}", "dim"), *columns, Piece(f" {evidence:<14}", "dim")]
    if width >= _WIDE:
        columns = [*_case_marks(result), *columns]
    return columns


def _case_marks(result: RuleResult) -> list[Piece]:
    if result.is_general:
        return [Piece("all runs".ljust(_MOST_MARKS + 2), "dim")]
    shown = result.counts[:_MOST_MARKS]
    marks = [Piece(FLAG, "caution") if case.is_flagged else outcome_mark(case.outcome) for case in shown]
    more = "›" if len(result.cases) > _MOST_MARKS else ""
    return [*marks, Piece(more.ljust(_MOST_MARKS + 2 - len(marks)), "dim")]
