"""The runs that a hunt stored with a find that is still a draft, or was rejected. They are no part of any result."""

from reviewer.model.address import CaseAddress
from reviewer.model.run import SIMULATED_BY
from reviewer.workspace.contents import Contents


def unaccepted_finds(contents: Contents) -> set[CaseAddress]:
    """Not one that someone has judged or renamed: what they did must not vanish."""
    # Going by the id first spares reading a run of every case that has left the suite.
    gone = [each for each in contents.gone if each.case.startswith("hunt-")]
    if not gone:
        return set()
    unrun = (case for address, (_, case) in contents.cases.items() if not contents.runs_of(address))
    renamed = {case.input for case in unrun if case.hunted}
    return {address for address in gone if _is_untouched_find(contents, address, renamed)}


def last_ran(contents: Contents) -> dict[str, int]:
    """The agent versions that have some other whole run, each with the clock of its latest."""
    finds = unaccepted_finds(contents)
    if not finds:
        return contents.store.runs.answered
    clocks: dict[str, int] = {}
    for run in contents.summaries.values():
        if run.status != "failed" and run.address not in finds:
            clocks[run.agent] = max(run.clock, clocks.get(run.agent, 0))
    return clocks


def has_only_finds(contents: Contents, versions: set[str]) -> bool:
    return not versions.isdisjoint(contents.store.runs.answered) and versions.isdisjoint(last_ran(contents))


def _is_untouched_find(contents: Contents, address: CaseAddress, renamed: set[str]) -> bool:
    runs = contents.runs_of(address)
    if not runs or contents.events_of(address) or runs[0].input in renamed:
        return False
    return contents.run(runs[0].id).details.get(SIMULATED_BY) == "hunt"
