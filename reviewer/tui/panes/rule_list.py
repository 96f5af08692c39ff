"""The rules that apply to the run under the cursor, each with its verdict and what the machines suggest."""

from collections.abc import Hashable, Iterator

from reviewer.basics.text import count, one_line
from reviewer.model.run_summary import RunSummary
from reviewer.model.verdict import MACHINES, Machine, Verdict
from reviewer.presentation.phrases import MARKS, rule_title
from reviewer.tui.drawing.pieces import Block, Piece, joined
from reviewer.tui.drawing.wrapping import clipped, spread
from reviewer.tui.panes.clicks import RuleClicked
from reviewer.tui.panes.run_marks import STALE
from reviewer.tui.state.session import Session
from reviewer.tui.widgets.text_pane import TextPane
from reviewer.tui.widgets.window_size import is_short

_NAMES = {"checks": "checks", "judge": "judge", "imported": "score"}
_ROOMY = 56  # columns, for every machine's word on a row


class RuleList(TextPane):
    def __init__(self, session: Session) -> None:
        super().__init__(id="rules")
        self._session = session
        self._followed: Hashable = None

    def repaint(self) -> None:
        session, run = self._session, self._session.require_run()
        rules, left = session.focus.rules, len(session.queue.agenda.open_rules(run))
        title = count(len(rules), "rule applies", "rules apply")
        swept = session.queue.filter.swept(session.workspace)
        self.set_titles(
            f"{title} · {left:,} open" if left else f"{title} · all settled",
            f"Only {swept} is asked · Esc ends" if swept else "",
        )
        self.show([each for rule_id in rules for each in self._rows(run, rule_id)], run.id)
        # Only when the focus, a verdict or the pane has changed, so that the wheel can scroll away from it.
        place = (run.id, session.focus.rule_id, left, self.size)
        if place != self._followed:
            self._followed = place
            self.bring_into_view(RuleClicked.link(session.focus.rule_id))

    def on_resize(self) -> None:
        self.post_message(self.Resized())  # with fewer rows, the focus may have gone out of view

    def turn_to(self, rule_id: str) -> None:
        self.go_to(self.line_of(RuleClicked.link(rule_id)))

    def unseen(self, run: RunSummary, rules: list[str]) -> list[str]:
        """Those that have not stood on screen beside this run."""
        return [rule_id for rule_id in rules if self._row_name(run, rule_id) not in self.read_times]

    def seen_since(self, run: RunSummary, rules: list[str], earliest: float) -> float | None:
        """When the last of them came on screen. None if one has not yet."""
        if self.unseen(run, rules):
            return None
        return max([earliest, *(self.read_times[self._row_name(run, rule_id)] for rule_id in rules)])

    def _row_name(self, run: RunSummary, rule_id: str) -> Hashable:
        return run.id, rule_id, self._session.workspace.rules[rule_id].text

    def _rows(self, run: RunSummary, rule_id: str) -> Iterator[Block]:
        session, width, link = self._session, self.text_width, RuleClicked.link(rule_id)
        suggested = _suggested(session, run, rule_id)
        words = [Piece(f"{_NAMES[by]} {MARKS[verdict]}", verdict) for by, verdict in suggested]
        in_focus = rule_id == session.focus.rule_id
        title = Piece(f" {rule_title(session.workspace.rules[rule_id], 200)}")
        left = [Piece("▸" if in_focus else " ", "human"), _verdict_mark(session, run, rule_id), title]
        row = spread(left, joined(words if width >= _ROOMY else words[:1], " "), width)
        if in_focus:
            row = [piece._replace(style=f"row {piece.style}") for piece in row]
        yield Block(tuple(row), link=link, anchor=link, must_read=self._row_name(run, rule_id))
        if not is_short(self.app):
            for reason in _reasons(session, run, rule_id, [by for by, verdict in suggested if verdict == "broken"]):
                yield Block(tuple(clipped([Piece(f"     {reason}", "dim")], width)), link=link)


def _suggested(session: Session, run: RunSummary, rule_id: str) -> list[tuple[Machine, Verdict]]:
    """Those that say broken come first."""
    if session.hides(run, rule_id):
        return []
    said = [(by, session.workspace.suggestions.verdict(run, by, rule_id)) for by in MACHINES]
    return sorted([(by, verdict) for by, verdict in said if verdict], key=lambda each: each[1] != "broken")


def _reasons(session: Session, run: RunSummary, rule_id: str, machines: list[Machine]) -> Iterator[str]:
    for by in machines:
        suggestion = session.workspace.suggestions.by(by, run, rule_id)
        if suggestion and suggestion.quote and by == "judge":
            yield one_line(f"“{suggestion.quote}” {suggestion.why}", 200)
        elif suggestion and suggestion.why:
            yield one_line(suggestion.why, 200)


def _verdict_mark(session: Session, run: RunSummary, rule_id: str) -> Piece:
    standing = session.standing(run, rule_id)
    if standing.stale:
        return Piece(STALE, "caution")
    return Piece(MARKS[standing.verdict], f"{standing.verdict or 'dim'} bold")
