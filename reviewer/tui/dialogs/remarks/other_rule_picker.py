"""Records a run as broken under a rule that is not the one in focus."""

from reviewer.basics.text import one_line
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Rule
from reviewer.review.marking import Mark
from reviewer.tui.dialogs.common.picker import Picker
from reviewer.tui.dialogs.remarks.verdict_guard import VerdictGuard
from reviewer.tui.state.session import Session
from reviewer.tui.state.verdict_saving import record


def other_rule_picker(session: Session, run: RunSummary, shown_since: float) -> Picker:
    guard = VerdictGuard(session, run, shown_since)

    def chosen(rule_id: str) -> None:
        guard.check()
        record(session, [Mark(run, "broken", rule=rule_id)])
        session.queue.agenda.revisit([(run.id, rule_id)], done=True)
        session.say(f"✗ Saved: this run also breaks rule {rule_id}. u undoes.", "broken")

    rules = session.workspace.rules.values()
    options = {rule.id: _option(rule) for rule in rules if rule.id != session.focus.rule_id}
    return Picker("Which other rule does this run break?", options, chosen)


def _option(rule: Rule) -> str:
    title = f"{rule.title}: " if rule.title else ""
    return f"{rule.id} {title}{one_line(rule.text, 200)}"
