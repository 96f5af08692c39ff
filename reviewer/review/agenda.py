"""The rules that stand beside a run, and which of them wait for this reviewer. Rules go by their ids here."""

from collections.abc import Iterable

from reviewer.model.run_summary import RunSummary
from reviewer.model.totals.results import CaseResult
from reviewer.model.verdict import MACHINES
from reviewer.review.filters import Filter
from reviewer.workspace.share_workspace import lot, share_of
from reviewer.workspace.workspace import Workspace


class Agenda:
    def __init__(self, workspace: Workspace, only: Filter, blind: bool) -> None:
        self.workspace, self._filter, self._blind = workspace, only, blind
        self._revisited: set[tuple[str, str]] = set()  # by run and rule
        # A dispute is the whole team's to settle, in whichever share it arose.
        self._share = None if only.terms.get("verdict") == {"disputed"} else share_of(workspace)

    def rules(self, run: RunSummary) -> list[str]:
        """Never empty. Those that a filter names come first, and then those most likely broken."""
        workspace = self.workspace
        if not workspace.general_rules or run.status == "failed":
            return [run.rule]
        ids = [rule.id for rule in workspace.suggestions.rules_for(run)]
        if self._blind:  # a rule that is there only by another's verdict would give that away
            ids = [each for each in ids if workspace.suggestions.applies(run, each) or not self.hides(run, each)]
        named = self._filter.terms.get("rule", ())
        return sorted(ids, key=lambda each: (each not in named, self._suspicion(run, each))) or [run.rule]

    def open_rules(self, run: RunSummary) -> list[str]:
        return [rule_id for rule_id in self.rules(run) if self._is_open(run, rule_id)]

    def rest(self, run: RunSummary) -> list[str]:
        """The open rules that one key may mark as kept. In blind mode, to leave one out would give it away."""
        return [rule_id for rule_id in self.open_rules(run) if self._blind or not self.looks_broken(run, rule_id)]

    def waiting(self, run: RunSummary) -> list[str]:
        """What must be settled before the next run comes up. A filter can narrow that to one rule."""
        if not self._filter.picks_rules or run.status == "failed":
            return self.open_rules(run)
        waits = self._awaits_revisit if self._filter.revisits else self._is_open
        return [rule_id for rule_id in self._picked(run) if waits(run, rule_id)]

    def waiting_runs(self, result: CaseResult, checked: bool) -> list[RunSummary]:
        """Without `checked`, no run is read to ask a general rule's `when`, so there may be too many."""
        share = self._share
        if share is None:
            return self._waiting_in_any_share(result, checked)
        own = {run for run in result.runs if share.holds(lot(self.workspace, run))}
        return [run for run in self._waiting_in_any_share(result, checked) if run in own] if own else []

    def _waiting_in_any_share(self, result: CaseResult, checked: bool) -> list[RunSummary]:
        if self._filter.is_rough and not checked:
            return self._lacking_verdict(result, *self._filter.terms["rule"])
        if self._filter.picks_rules:
            return [run for run in self._matching(result) if self.waiting(run)]
        return self._among_matching(result, self._open_under_any_rule(result, checked))

    def revisit(self, judged: Iterable[tuple[str, str]], done: bool) -> None:
        """Under a filter on verdicts, having a verdict does not take a run off the queue: being looked at does."""
        self._revisited = self._revisited.union(judged) if done else self._revisited.difference(judged)

    def hides(self, run: RunSummary, rule_id: str | None = None) -> bool:
        """In blind mode, all that others and machines said under a rule waits for the reviewer's own verdict."""
        return self._blind and self.workspace.reviewer not in self.workspace.standing(run, rule_id).opinions

    def looks_broken(self, run: RunSummary, rule_id: str) -> bool:
        """To a machine, or to someone who judged it before the rule was reworded."""
        suggested = [self.workspace.suggestions.verdict(run, by, rule_id) for by in MACHINES]
        return "broken" in suggested or self.workspace.standing(run, rule_id).was_broken

    def _suspicion(self, run: RunSummary, rule_id: str) -> int:
        """The lowest is the most likely broken. A check outweighs the judge, and the judge an imported score."""
        if self._blind:
            return 0
        suggested = [self.workspace.suggestions.verdict(run, by, rule_id) for by in MACHINES]
        if "broken" in suggested:
            return suggested.index("broken")
        return len(MACHINES) + ("unsure" not in suggested)

    def _lacks_verdict(self, run: RunSummary, rule_id: str) -> bool:
        """In a blind review, other people's verdicts do not count."""
        return self.hides(run, rule_id) or self.workspace.standing(run, rule_id).verdict is None

    def _picked(self, run: RunSummary) -> list[str]:
        """The run's rules that meet the filter."""
        picked = self._filter.rules(self.workspace, run)
        if not self.workspace.general_rules:  # a run marked under another rule is still reviewed under its own
            return [run.rule] if picked else []
        return [rule_id for rule_id in self.rules(run) if rule_id in picked] if len(picked) > 1 else picked

    def _lacking_verdict(self, result: CaseResult, rule_id: str) -> list[RunSummary]:
        return [run for run in result.runs if self._lacks_verdict(run, rule_id)]

    def _among_matching(self, result: CaseResult, runs: list[RunSummary]) -> list[RunSummary]:
        if not (runs and self._filter):
            return runs
        matching = set(self._matching(result))
        return [run for run in runs if run in matching]

    def _matching(self, result: CaseResult) -> list[RunSummary]:
        return self._filter.runs(self.workspace, result) or []

    def _is_wrong_test(self, run: RunSummary, rule_id: str) -> bool:
        """A flagged case is one only for its own rule."""
        return rule_id == run.rule and self.workspace.flag(run.address) is not None

    def _awaits_revisit(self, run: RunSummary, rule_id: str) -> bool:
        return (run.id, rule_id) not in self._revisited and not self._is_wrong_test(run, rule_id)

    def _is_open(self, run: RunSummary, rule_id: str) -> bool:
        if self._is_wrong_test(run, rule_id):
            return False
        return self._lacks_verdict(run, rule_id) and self.workspace.suggestions.applies(run, rule_id)

    def _open_under_any_rule(self, result: CaseResult, checked: bool) -> list[RunSummary]:
        waiting = self._open_under_own_rule(result)
        if not self.workspace.general_rules:
            return waiting
        own = set(waiting)
        return [run for run in result.runs if run in own or self._has_open_general_rule(run, checked)]

    def _open_under_own_rule(self, result: CaseResult) -> list[RunSummary]:
        if result.flag is not None:
            return []
        if self._blind:
            return [run for run in result.runs if self._is_open(run, run.rule)]
        return [run for run, verdict in zip(result.runs, result.verdicts, strict=True) if verdict is None]

    def _has_open_general_rule(self, run: RunSummary, checked: bool) -> bool:
        is_open = self._is_open if checked else self._lacks_verdict
        return any(is_open(run, rule.id) for rule in self.workspace.general_rules if rule.id != run.rule)
