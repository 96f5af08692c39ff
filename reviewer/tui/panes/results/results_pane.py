"""Shows the page of the rule under the cursor or, on the top line, all rules at a glance."""

from reviewer.tui.panes.criteria_pane import rule_heading
from reviewer.tui.panes.results.overview_page import overview_blocks
from reviewer.tui.panes.results.rule_page import rule_blocks
from reviewer.tui.state.session import Session
from reviewer.tui.widgets.text_pane import TextPane


class ResultsPane(TextPane):
    def __init__(self, session: Session) -> None:
        super().__init__(id="page")
        self._session = session

    def repaint(self) -> None:
        session, rule = self._session, self._session.rule
        if rule is None:
            self.set_titles(f"{session.workspace.suite.name} · all rules at a glance")
            self.show(overview_blocks(session, self.text_width), session.cursor)
        else:
            self.set_titles(rule_heading(rule))
            result = session.workspace.totals.of_rule(rule, patience=0)
            self.show(rule_blocks(session, result, self.text_width), session.cursor)
