"""Which recording a case shows to someone who reviewed a suite's recordings before newer ones replaced them."""

from collections.abc import Iterator

from reviewer.model.address import CaseAddress
from reviewer.storage.store import RETIRED
from reviewer.workspace.contents import Contents


def recordings_set_aside(contents: Contents) -> frozenset[str]:
    """The ids of the recorded runs that do not count."""
    if not contents.store.has_retired:
        return frozenset()
    return frozenset(run_id for address in contents.addresses for run_id in _set_aside_in(contents, address))


def _set_aside_in(contents: Contents, address: CaseAddress) -> Iterator[str]:
    """A case stays with the recordings that were reviewed. Where none was, it leaves the retired ones."""
    store = contents.store.runs
    recorded = [run for run in contents.runs_of(address) if run.agent in contents.versions.recorded]
    judged = {event.run for event in contents.events_of(address)}
    reviewed = {run.agent for run in recorded if run.id in judged}
    if reviewed:
        return (run.id for run in recorded if run.agent not in reviewed)
    return (run.id for run in recorded if store.file_of(run.id).parent.name == RETIRED)
