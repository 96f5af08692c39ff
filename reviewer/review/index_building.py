"""Builds the index that the app opens from. The app runs this as `python -m ... SUITE STORE [REVIEWER]`."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import get_args

from reviewer.basics.errors import UserError
from reviewer.basics.garbage_collector import no_collection
from reviewer.model.address import CaseAddress
from reviewer.review.queue import Order, Queue
from reviewer.storage.index.entries import Entries
from reviewer.storage.index.file_marks import COARSEST_CLOCK_SECONDS
from reviewer.storage.index.opening_file import BeingBuilt, OpeningFile
from reviewer.suites.load import fingerprint
from reviewer.workspace.indexed_suite import SuiteFiles, save_suite
from reviewer.workspace.saved_results import QueueKind, Ranked, SavedCase, Sums, save_cases, save_sums
from reviewer.workspace.workspace import Workspace

_MOST_HELD = 1000  # runs


def build_index(folder: Path, data: Path, reviewer: str | None = None) -> None:
    """Both paths are resolved. Raises BeingBuilt."""
    file = OpeningFile(folder, data)
    with file.replacing() as index:
        files = SuiteFiles(folder, fingerprint(folder))
        index.after_writing = lambda: file.show_progress(f"{index.written:,} records read")
        workspace = Workspace(folder, data, reviewer, index)
        index.after_writing = None
        if not files.are_unchanged(folder, fingerprint(folder)):
            raise UserError("The suite changed while it was being read.")
        workspace.store.save_progress(index)
        with no_collection():
            save_suite(index, workspace.suite, files)
        _save_results(index, workspace, file)


def _save_results(index: Entries, workspace: Workspace, file: OpeningFile) -> None:
    """With the very code that the app uses where it has no index."""
    sums = Sums(workspace.counting, workspace.store.judgements.taken, workspace.reviewer)
    every_queue = (Queue(workspace, order, blind=blind) for order in get_args(Order) for blind in (False, True))
    queues = {queue.kind: queue for queue in every_queue}
    agendas = {queue.blind: queue.agenda for queue in queues.values()}
    ranked: dict[QueueKind, list[Ranked]] = {kind: [] for kind in queues}
    suspected: list[CaseAddress] = []
    cases: dict[CaseAddress, SavedCase] = {}
    held = 0
    for place, address in enumerate(workspace.cases):
        result = workspace.totals.of_case(address)
        waiting = {blind: agenda.waiting_runs(result, checked=True) for blind, agenda in agendas.items()}
        cases[address] = SavedCase(result.adds, place, {blind: len(runs) for blind, runs in waiting.items()})
        sums.add(address, cases[address])
        for kind, queue in queues.items():
            if runs := waiting[kind.blind]:
                ranked[kind].append(((queue.order_key(result, runs, checked=True), place), address))
        if workspace.suspects.are_in(result):
            suspected.append(address)
        if workspace.is_stray(address):
            sums.strays.append(address)
        held += len(workspace.runs_of(address)) + 1
        if held > _MOST_HELD:
            save_cases(index, cases)
            cases, held = {}, 0
            workspace.let_go()
            file.show_progress(f"{100 * place // len(workspace.cases)}% counted")
    save_cases(index, cases)
    sums.strays += [address for address in workspace.stored_addresses() if address not in workspace.cases]
    save_sums(index, sums, suspected, ranked)


def main() -> None:
    if hasattr(os, "nice"):  # Windows has none
        os.nice(10)
    time.sleep(COARSEST_CLOCK_SECONDS)  # or a file just written would have to be read again at each opening
    with suppress(BeingBuilt):
        build_index(Path(sys.argv[1]), Path(sys.argv[2]), *sys.argv[3:])


if __name__ == "__main__":
    main()
