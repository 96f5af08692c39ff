"""`reviewer run`"""

import atexit
import gc
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from reviewer.agents.settings import AgentSettings
from reviewer.basics.errors import UserError
from reviewer.basics.text import count
from reviewer.cli import options
from reviewer.cli.agent_options import agent_options
from reviewer.cli.helper_options import helper_options
from reviewer.cli.progress import Progress
from reviewer.model.address import CaseAddress
from reviewer.model.share import Share, lot_of_case
from reviewer.model.suite import Case
from reviewer.presentation import phrases

if TYPE_CHECKING:
    from reviewer.model.live_run import LiveRun
    from reviewer.model.run import Run
    from reviewer.running.batch import Batch

_FRESH_SHARES = (
    "With --fresh, each share would start a version of its own, and they would not add up to one batch. "
    "Start it once, with `reviewer run --fresh --case RULE/CASE`. "
    "Give every job that review/ folder, and run the shares without --fresh."
)


@click.command("run")
@options.suite_argument
@options.rules_option
@options.cases_option
@click.option("--runs", type=click.IntRange(1, 1000), metavar="N", help="Runs of each case.  [default: the suite's]")
@click.option("--more", is_flag=True, help="Add N runs, however many there are.")
@click.option("--fresh", is_flag=True, help="Start a new version, after a change to the agent that cannot be seen.")
@options.share_options
@options.concurrency_option
@agent_options
@helper_options
@options.data_option
def command(
    suite: Path | None,
    rule_ids: tuple[str, ...],
    addresses: tuple[str, ...],
    runs: int | None,
    more: bool,
    fresh: bool,
    share: Share | None,
    concurrency: int | None,
    given: AgentSettings,
    helper: AgentSettings,
    data: Path | None,
) -> None:
    """Run the cases against an agent.

    Each case is topped up to N runs by this agent version, so the same command goes on where it stopped. From
    then on, this version's runs are the ones that count.
    """
    from reviewer.presentation.cautions import unseen_changes
    from reviewer.running.batch import Batch
    from reviewer.running.endpoints import resolve
    from reviewer.running.helper import resolve_helper
    from reviewer.workspace.lookup import find_cases

    if share and fresh:
        raise UserError(_FRESH_SHARES)
    workspace = options.open_workspace(suite, data)
    chosen = find_cases(workspace, rule_ids, addresses)
    cases = _cases_in(share, chosen) if share else chosen
    agent = resolve(given)
    batch = Batch(workspace, agent, cases, runs, more, concurrency, fresh, resolve_helper(helper, agent))
    if batch.plan.need_a_helper and not batch.total:
        raise UserError(batch.plan.no_helper_note())
    unseen = unseen_changes(workspace, batch.agent, workspace.summaries.values())
    for note in filter(
        None, [phrases.drafts(workspace.suite), batch.plan.cut_short_note(), batch.plan.no_helper_note(), unseen]
    ):
        options.tell(note)
    if not batch.total:
        batch.ask_for_its_version()
        why = _why_nothing(batch, [workspace.cases[address][1] for address in cases], share if chosen else None)
        options.tell(f"Nothing to run: {why}.")
        return
    options.tell(f"{count(batch.total, 'run')} by {batch.agent.label}, in at least {count(batch.calls, 'call')}.")
    if helpers_part := batch.helpers_part():
        options.tell(helpers_part)
    _carry_out(batch, fresh)


def _carry_out(batch: "Batch", fresh: bool) -> None:
    import asyncio

    progress = _Progress(batch)
    thresholds = gc.get_threshold()
    gc.set_threshold(100_000)  # loading the openai package makes a great many objects, and none is garbage
    atexit.register(gc.freeze)  # skips the collection at exit, which would walk them all
    could_start = True
    try:
        asyncio.run(progress.follow(batch.run(progress.finished)))
    except UserError:
        could_start = batch.done > 0
        raise
    finally:
        gc.set_threshold(*thresholds)
        if could_start:
            progress.conclude(fresh)
        else:
            progress.erase()  # the error says all that there is to say
    if batch.failed or batch.stopped or batch.plan.need_a_helper:
        sys.exit(options.Exit.RUNS_FAILED)


def _cases_in(share: Share, chosen: list[CaseAddress]) -> list[CaseAddress]:
    cases = [address for address in chosen if share.holds(lot_of_case(address))]
    options.tell(f"Share {share} has {len(cases):,} of {count(len(chosen), 'case')}.")
    if common := sum(share.overlaps(lot_of_case(address)) for address in cases):
        options.tell(
            f"In the overlap: {count(common, 'case')}. Shares that are run apart each add their own runs there."
        )
    return cases


def _why_nothing(batch: "Batch", cases: list[Case], share: Share | None) -> str:
    if not cases:
        return "all the cases are in other shares" if share else "there are no accepted cases"
    if sum(bool(case.most_turns) for case in cases) > len(batch.plan.cut_short):
        return (
            f"each case{' of this share' if share else ''} has its runs by {batch.agent.label}. Use --more to add some"
        )
    return "no case can be run as it is" if batch.plan.cut_short else "no case has `turns`"


class _Progress(Progress):
    def __init__(self, batch: "Batch") -> None:
        super().__init__(batch.progress)
        self._batch = batch

    def conclude(self, fresh: bool) -> None:
        batch = self._batch
        self.tell(batch.summary())
        if batch.plan.need_a_helper:
            self.tell(f"Still not run, for want of a helper: {count(len(batch.plan.need_a_helper), 'case')}.")
        if batch.stopped:
            self.tell(f"Stopped: {batch.stopped}")
        elif batch.failed or batch.done < batch.total:
            self.tell(f"Run the same command again{', without --fresh,' if fresh else ''} to go on.")

    def finished(self, _live: "LiveRun", run: "Run") -> None:
        if run.status == "failed" and run.error != self._batch.stopped:
            self.tell_once(str(run.error), f"{run.address} run {run.repeat} failed: ")
        for note in self._batch.notes:
            self.tell_once(note, "Note: ")
