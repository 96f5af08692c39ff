"""How far people agree with each other, and how far each machine agrees with them."""

from collections.abc import Sequence
from dataclasses import dataclass

from reviewer.analysis import statistics
from reviewer.analysis.statistics import Figure
from reviewer.basics.text import count, percent
from reviewer.model.address import CaseAddress
from reviewer.model.run_summary import RunSummary
from reviewer.model.verdict import MACHINES, Machine
from reviewer.workspace.workspace import Workspace

_DECIDED = ("kept", "broken")
NO_MACHINES = "No machine has a suggestion on a run that people found kept or broken."


@dataclass(frozen=True)
class People:
    reviewers: int
    runs: int  # those with verdicts from two people or more
    cases: int
    disputed: int  # runs whose dispute is not settled
    alpha: Figure | None

    def lines(self) -> list[str]:
        size = f"{count(self.runs, 'run')} of {count(self.cases, 'case')}"
        if not self.runs:
            alpha = "Krippendorff's alpha is undefined: no run has verdicts from two people."
        elif self.alpha is None:
            alpha = f"Krippendorff's alpha is undefined: every verdict on the {size} that people share is the same."
        else:
            alpha = f"Krippendorff's alpha {_number(self.alpha)}, on {size} with verdicts from two people or more."
        return [f"{count(self.reviewers, 'reviewer')}, {count(self.disputed, 'disputed run')}.", alpha]


@dataclass(frozen=True)
class Score:
    """One machine against people's verdicts."""

    by: Machine
    cases: int
    kept: int  # runs, as people found them
    broken: int
    caught: int  # broken runs that the machine found broken
    flagged: int  # kept runs that it found broken
    unanswered: int  # runs that people decided and the machine did not
    learned_from: int  # cases left out because their verdicts were the judge's examples
    agreement: Figure | None
    kappa: Figure | None
    catches: Figure | None
    flags: Figure | None

    @property
    def runs(self) -> int:
        return self.kept + self.broken

    @property
    def differing(self) -> int:
        return self.broken - self.caught + self.flagged

    def lines(self) -> list[str]:
        lines = self._figures(self.agreement) if self.agreement else ["Every figure is undefined: no run is left."]
        if self.unanswered:
            lines.append(f"Left out: {count(self.unanswered, 'run')} that people decided and it did not.")
        if self.learned_from:
            lines.append(f"Left out: {count(self.learned_from, 'case')} that it learned from.")
        return lines

    def _figures(self, agreement: Figure) -> list[str]:
        return [
            f"Agrees with people on {self.runs - self.differing:,} of {count(self.runs, 'run')} "
            f"of {count(self.cases, 'case')}: {share(agreement)}.",
            f"Cohen's kappa {_number(self.kappa)}, where 0 is no better than chance and 1 is perfect."
            if self.kappa
            else f"Cohen's kappa is undefined: both found every run {'kept' if self.kept else 'broken'}.",
            f"Catches {self.caught:,} of {count(self.broken, 'broken run')}: {share(self.catches)}."
            if self.catches
            else "How many broken runs it catches is undefined: people found none of these runs broken.",
            f"Wrongly flags {self.flagged:,} of {count(self.kept, 'kept run')}: {share(self.flags)}."
            if self.flags
            else "How many kept runs it flags is undefined: people found none of these runs kept.",
        ]


@dataclass(frozen=True)
class Agreement:
    people: People
    machines: list[Score]
    notes: list[str]

    def sections(self, estimate: list[str]) -> list[tuple[str, list[str]]]:
        """Each title with its lines."""
        machines = [(score.by.capitalize(), score.lines()) for score in self.machines] or [("Machines", [NO_MACHINES])]
        return [("People", self.people.lines()), *machines, ("Estimate", estimate)]


def agreement(workspace: Workspace, cases: Sequence[CaseAddress] | None = None) -> Agreement:
    """Over the runs of every agent version, unless the workspace pins some."""
    addresses = workspace.cases if cases is None else cases
    runs: dict[str, list[RunSummary]] = {a: _runs(workspace, a) for a in addresses if workspace.flag(a) is None}
    judged = [found for of_case in runs.values() for run in of_case if (found := workspace.suggestions.judgement(run))]
    examples = {address for found in judged for address in found.learned_from}
    # A carried verdict is a copy of another, and no second opinion.
    reviewed = {
        address: [run for run in of_case if (standing := workspace.standing(run)).verdict and not standing.carried]
        for address, of_case in runs.items()
    }
    scores = [_score(workspace, by, reviewed, examples if by == "judge" else set()) for by in MACHINES]
    notes = []
    if len(models := sorted({found.model for found in judged})) > 1:
        notes.append(f"The judge's suggestions mix {len(models)} models: {', '.join(models)}.")
    return Agreement(_people(workspace, reviewed), [score for score in scores if score], notes)


def share(figure: Figure) -> str:
    return f"{percent(figure.value)} (95% interval {percent(figure.low)} to {percent(figure.high)})"


def _number(figure: Figure) -> str:
    return f"{figure.value:z.2f} (95% interval {figure.low:z.2f} to {figure.high:z.2f})"


def _runs(workspace: Workspace, address: CaseAddress) -> list[RunSummary]:
    pinned = workspace.pinned
    return [run for run in workspace.runs_of(address) if pinned is None or run.agent in pinned]


def _people(workspace: Workspace, reviewed: dict[str, list[RunSummary]]) -> People:
    reviewers: set[str] = set()
    answers, disputed = [], 0
    for runs in reviewed.values():
        shared = []
        for standing in map(workspace.standing, runs):
            own = {who: event.verdict for who, event in standing.opinions.items() if event.via != "carried"}
            reviewers.update(own)
            disputed += standing.verdict == "disputed"
            shared += [own.values()] if len(own) > 1 else []
        answers += [shared] if shared else []
    return People(len(reviewers), sum(map(len, answers)), len(answers), disputed, statistics.alpha(answers))


def _score(
    workspace: Workspace, by: Machine, reviewed: dict[str, list[RunSummary]], examples: set[str]
) -> Score | None:
    cases: list[Sequence[tuple[object, object]]] = []  # what people and the machine said of each run
    unanswered = learned_from = 0
    for address, runs in reviewed.items():
        decided = [(verdict, run) for run in runs if (verdict := workspace.standing(run).verdict) in _DECIDED]
        if address in examples:
            learned_from += bool(decided)
            continue
        pairs = [
            (verdict, said) for verdict, run in decided if (said := workspace.suggestions.verdict(run, by)) in _DECIDED
        ]
        unanswered += len(decided) - len(pairs)
        cases += [pairs] if pairs else []
    if not cases and not learned_from:
        return None
    # For each case: of the runs that people found so, how many the machine found broken, and how many there are.
    kept, broken = (
        [(pairs.count((truth, "broken")), sum(verdict == truth for verdict, _ in pairs)) for pairs in cases]
        for truth in _DECIDED
    )
    return Score(
        by,
        cases=len(cases),
        kept=sum(runs for _, runs in kept),
        broken=sum(runs for _, runs in broken),
        caught=sum(found for found, _ in broken),
        flagged=sum(found for found, _ in kept),
        unanswered=unanswered,
        learned_from=learned_from,
        agreement=statistics.rate([(sum(verdict == said for verdict, said in pairs), len(pairs)) for pairs in cases]),
        kappa=statistics.kappa(cases),
        catches=statistics.rate(broken),
        flags=statistics.rate(kept),
    )
