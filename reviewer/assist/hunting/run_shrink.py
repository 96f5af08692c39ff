"""Shrinks one stored run: the least that the human must say for the agent to break the rule again."""

from contextlib import suppress

from reviewer.agents.failures import Fatal
from reviewer.assist.hunting.budget import Spent
from reviewer.assist.hunting.deciding import Decision, has_checks
from reviewer.assist.hunting.expedition import Expedition, Means
from reviewer.assist.hunting.finds import SHRUNK, Find, save_find
from reviewer.assist.hunting.seeds import Seed
from reviewer.assist.hunting.shrinking import REPEATS, Break, repeat, shrink
from reviewer.assist.hunting.trials import Trial, Trials
from reviewer.basics.errors import UserError
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Rule
from reviewer.model.verdict import MACHINES
from reviewer.workspace.workspace import Workspace

MOST_TRIES_TO_BREAK = 15


class RunShrink(Expedition):
    def __init__(self, workspace: Workspace, means: Means, run: RunSummary, rule: Rule) -> None:
        """Raises UserError if there is nothing to go by."""
        super().__init__(workspace, means)
        cases = {(each.id, case.id): case for each in workspace.suite.rules for case in each.cases}  # drafts too
        case = cases.get((run.rule, run.case))
        if case is None or not (case.input == run.input or workspace.counting.is_imported(run)):
            raise UserError(f"Run {run.id} is of case {run.address}, which has changed or gone. Run the case again.")
        self.seed = Seed(workspace, rule, run.address, case, workspace.run(run.id))
        if not self.seed.script:
            raise UserError(f"The human says nothing in run {run.id}, so there is nothing to shrink.")
        self.can_decide = means.has_judge or has_checks(self.suite, self.seed, self.seed.script)
        self.found: Break | None = None
        self.kept_it = 0  # runs of the whole conversation that did not break it
        self.stopped: str | None = None

    async def run(self) -> None:
        """Cancelling leaves `found` as short as it got."""
        async with self.begun() as trials:
            try:
                with suppress(Spent):
                    await self._break_again(trials)
                if self.found:
                    await self._shrink(trials, self.found)
            except Fatal as error:
                self.stopped = str(error)

    def save(self) -> Find:
        """As a draft case, with its runs."""
        assert self.trials is not None and self.found is not None
        return save_find(self, self.trials.decider, self.found, unvaried=SHRUNK)

    async def _break_again(self, trials: Trials) -> None:
        """For the reason that the stored run broke it, if a check can tell."""
        seed = self.seed
        made: list[Trial] = []
        assert seed.run is not None
        as_stored = Decision()
        if has_checks(self.suite, seed, seed.script) and seed.run.status != "failed":
            as_stored = await trials.decide(seed, seed.script, seed.run)
        while len(made) < (REPEATS if self.found else MOST_TRIES_TO_BREAK):
            trial = await trials.make(seed, seed.script)
            if trial.run.status != "failed":
                made.append(trial)
            self.found = self.found or _as_break(seed, trial, as_stored)
            if self.found:
                self.found.repeats = list(made)
            self.kept_it = len(made)

    async def _shrink(self, trials: Trials, found: Break) -> None:
        with self.budget.at_most(self.budget.left - REPEATS * len(found.script)):
            await shrink(trials, found)
        with suppress(Spent):
            await repeat(trials, found)


def rule_it_breaks(workspace: Workspace, run: RunSummary) -> str:
    """By people's word, else by a machine's. Failing both, the rule of its case."""
    if run.address not in workspace.cases:
        return run.rule
    rule_ids = list(
        dict.fromkeys([run.rule, *workspace.other_standings(run), *(r.id for r in workspace.general_rules)])
    )
    by_people = [each for each in rule_ids if workspace.standing(run, each).verdict in ("broken", "disputed")]
    verdict = workspace.suggestions.verdict
    by_machines = [
        each for by in MACHINES for each in rule_ids if each in workspace.rules and verdict(run, by, each) == "broken"
    ]
    return next(iter(by_people + by_machines), run.rule)


def _as_break(seed: Seed, trial: Trial, as_stored: Decision) -> Break | None:
    reasons = [reason for reason in trial.decision.breaks if reason in as_stored.breaks or not as_stored.breaks]
    return Break(seed, min(reasons, key=lambda reason: reason.is_omission), trial) if reasons else None
