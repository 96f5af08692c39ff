"""Saves a break as a draft case with its runs. It is never a verdict, and never a person's writing."""

from dataclasses import dataclass
from itertools import count

from reviewer.assist.hunting.deciding import Decider
from reviewer.assist.hunting.expedition import Expedition
from reviewer.assist.hunting.script import length
from reviewer.assist.hunting.shrinking import Break
from reviewer.basics.records import digest, new_id
from reviewer.model.address import CaseAddress
from reviewer.model.run import SIMULATED_BY, SIMULATED_FROM, Run
from reviewer.model.suite import Case, Hunted
from reviewer.model.verdict import Judgement
from reviewer.model.verdict_identity import Wording, run_hashes
from reviewer.review import suite_editing
from reviewer.workspace.workspace import Workspace

AS_WRITTEN, SHRUNK = "as written", "shrunk from a run"


@dataclass(frozen=True)
class Find:
    rule: str
    case: Case
    hunted: Hunted
    is_new: bool  # False if an earlier hunt had saved the same case, or one that shows the same
    is_shrunk: bool
    length: int  # of all that the human says
    first_length: int  # before it was shrunk
    alike: int = 0  # how many more breaks were merged into it
    judge_wavered: bool = False


def save_find(
    expedition: Expedition, decider: Decider, found: Break, alike: int = 0, unvaried: str = AS_WRITTEN
) -> Find:
    """`unvaried` names the tactic of a find in which none has left a mark."""
    workspace, rule_id = expedition.workspace, found.seed.rule.id
    hunted = Hunted(
        tactic=" + ".join(found.tactics) or unvaried,
        varies=found.seed.address,
        why=found.why,
        broke=found.broke,
        of=len(found.trials),
    )
    case = decider.as_case(found.seed, found.script, found.witness.run)
    earlier = _earlier_finds(workspace, rule_id)
    known = next((each for each in earlier if each.input == case.input), None)
    like = _showing_the_same(expedition, found, hunted, earlier)
    if known is None and like and like.hunted:
        said = sum(map(len, like.turns))
        return Find(rule_id, like, like.hunted, is_new=False, is_shrunk=True, length=said, first_length=said)
    if known is None:
        draft = {"id": _free_id(workspace), "draft": True, "hunted": hunted}
        case = suite_editing.add_case(workspace, rule_id, case.model_copy(update=draft))
    _save_runs(expedition, decider, found, known or case)
    lengths = length(found.script), found.first_length
    return Find(rule_id, known or case, hunted, known is None, found.is_shrunk, *lengths, alike, found.judge_wavered)


def _earlier_finds(workspace: Workspace, rule_id: str) -> list[Case]:
    workspace.refresh()
    return [case for rule in workspace.suite.rules if rule.id == rule_id for case in rule.cases if case.hunted]


def _showing_the_same(expedition: Expedition, found: Break, hunted: Hunted, earlier: list[Case]) -> Case | None:
    """By the same tactics and with the same agent: after a fix, other words that still break it are news."""
    if not found.tactics:
        return None
    for case in earlier:
        is_alike = case.hunted and (case.hunted.tactic, case.hunted.why) == (hunted.tactic, hunted.why)
        if is_alike and _has_runs(expedition, found.seed.rule.id, case):
            return case
    return None


def _has_runs(expedition: Expedition, rule_id: str, case: Case) -> bool:
    """By this agent version, of the case as it now reads."""
    runs = expedition.workspace.runs_of(CaseAddress.of(rule_id, case.id))
    return any((run.agent, run.input) == (expedition.version.version, case.input) for run in runs)


def _free_id(workspace: Workspace) -> str:
    """A rejected find leaves its runs behind, and a new one must not inherit them."""
    taken = {case.id for rule in workspace.suite.rules for case in rule.cases}
    taken |= {run.case for run in workspace.summaries.values()}
    return next(name for name in (f"hunt-{number}" for number in count(1)) if name not in taken)


def _save_runs(expedition: Expedition, decider: Decider, found: Break, case: Case) -> None:
    workspace, rule = expedition.workspace, found.seed.rule
    if _has_runs(expedition, rule.id, case):
        return
    if _is_the_agent_that_counts(expedition):
        workspace.ask_for(expedition.version, expedition.asked_for)
    if files := expedition.files_read():
        workspace.store.runs.add_files(files)
    runs = [_as_run_of(trial.run, case, number) for number, trial in enumerate(found.trials, 1)]
    workspace.add_runs(runs, [expedition.version])
    if decider.judge:
        about = {"wording": Wording.of(rule, case).id, "judge": digest("hunt", decider.judge.name)}
        workspace.add_judgements(
            [
                Judgement(**about, output=run_hashes(run).output, model=decider.judge.name, suggestion=judged)
                for run, trial in zip(runs, found.trials, strict=True)
                if (judged := trial.decision.judged)
            ]
        )


def _as_run_of(run: Run, case: Case, repeat: int) -> Run:
    """No person wrote what the human says from the first turn on. One trial may be saved under two rules."""
    said = [place for place, message in enumerate(run.messages) if message.get("role") == "user"]
    given = sum(message.get("role") == "user" for message in case.context)
    details = run.details | {SIMULATED_FROM: said[given], SIMULATED_BY: "hunt"}
    return run.model_copy(
        update={"id": new_id(), "case": case.id, "input": case.input, "repeat": repeat, "details": details}
    )


def _is_the_agent_that_counts(expedition: Expedition) -> bool:
    """A hunt takes no other agent's runs out of the totals."""
    workspace = expedition.workspace
    if workspace.current is None:
        made = workspace.store.runs.answered.keys() - workspace.versions.recorded - {expedition.version.version}
        return all(workspace.agent(version).is_imported for version in made)
    return bool(workspace.current.changed_files)
