"""Which cases and rules a question reaches, since a general rule covers the runs of every case."""

from collections.abc import Sequence

from reviewer.model.address import CaseAddress
from reviewer.model.suite import Rule
from reviewer.model.totals.results import CaseResult, SuiteResult
from reviewer.model.totals.tally import Verdicts
from reviewer.model.verdict import Source
from reviewer.workspace.workspace import Workspace


def cases_drawn_on(workspace: Workspace, result: SuiteResult) -> list[CaseResult]:
    """Every case whose runs count towards these rules. Flagged ones too."""
    if any(rule.is_general for rule in result.rules):
        return [workspace.totals.of_case(address, result.by) for address in workspace.cases]
    return [case for rule in result.rules for case in rule.cases]


class RulesInPlay:
    """The rules that were asked for with `--rule`, or else all of them."""

    def __init__(self, workspace: Workspace, only: Sequence[Rule] = ()) -> None:
        self._workspace = workspace
        self.ids = {rule.id for rule in only} or set(workspace.rules)
        self.general = [rule for rule in workspace.general_rules if rule.id in self.ids]

    def covering(self, address: CaseAddress) -> list[str]:
        """The ids of those that cover this case's runs. A wrong test is one only for its own rule."""
        own = [address.rule] if address.rule in self.ids and self._workspace.flag(address) is None else []
        return own + [rule.id for rule in self.general if rule.id != address.rule]

    def verdicts(self, result: CaseResult, by: Source) -> dict[str, Verdicts]:
        """Of the case's runs, under each of these rules that covers them. `result` goes by the same source."""
        workspace, own = self._workspace, result.rule.id
        by_rule = {own: tuple(result.verdicts)} if own in self.ids and result.flag is None else {}
        if self.general:
            by_run = [workspace.suggestions.general_verdicts(run, by) for run in result.runs]
            for place, rule in enumerate(workspace.general_rules):
                if rule.id != own and rule.id in self.ids:
                    by_rule[rule.id] = tuple([verdicts[place] for verdicts in by_run])
        return by_rule
