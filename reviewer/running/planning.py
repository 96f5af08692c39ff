"""Works out which runs a batch has to make, and which cases it cannot run."""

from typing import NamedTuple

from reviewer.basics.text import count, listed
from reviewer.model.address import CaseAddress
from reviewer.model.suite import Case, Message
from reviewer.running.case_script import is_cut_short, opening_messages
from reviewer.running.helper import HOW_TO_NAME_A_HELPER
from reviewer.workspace.contents import Contents


class Job(NamedTuple):
    address: CaseAddress
    case: Case
    repeat: int
    opening: list[Message]


class Plan:
    """Case by case: repeats that follow each other share a server's prompt cache, and can be reviewed together."""

    def __init__(
        self, contents: Contents, version: str, addresses: list[CaseAddress], runs: int, more: bool, has_helper: bool
    ) -> None:
        self.jobs: list[Job] = []
        self.cut_short: list[CaseAddress] = []  # the imported cases that hold only the start of what the human said
        self.need_a_helper: list[CaseAddress] = []
        for address in addresses:
            _, case = contents.cases[address]
            repeats = _missing_repeats(contents, version, address, runs, more) if case.most_turns else []
            if case.turns and is_cut_short(contents, address):
                self.cut_short.append(address)
            elif repeats and case.human and not has_helper:
                self.need_a_helper.append(address)
            elif repeats:
                opening = opening_messages(contents, address)
                self.jobs += [Job(address, case, repeat, opening) for repeat in repeats]

    @property
    def least_calls(self) -> int:
        return sum(len(job.case.turns) or 1 for job in self.jobs)

    @property
    def played_turns(self) -> int:
        """The most that the helper may be asked for."""
        return sum(job.case.most_turns - len(job.case.turns) for job in self.jobs)

    def cut_short_note(self) -> str:
        if not self.cut_short:
            return ""
        return (
            f"Not run: {count(len(self.cut_short), 'imported case')} ({listed(self.cut_short, 3)}). The human says "
            "more in the log than in the case, so a run would test a shorter conversation. Add the rest under `turns`."
        )

    def no_helper_note(self, fix: str = HOW_TO_NAME_A_HELPER) -> str:
        if not self.need_a_helper:
            return ""
        cases = f"{count(len(self.need_a_helper), 'case')} ({listed(self.need_a_helper, 3)})"
        return f"Not run: {cases}. A helper model plays the human there, and none is named. {fix}"


def _missing_repeats(contents: Contents, version: str, address: CaseAddress, runs: int, more: bool) -> list[int]:
    """The lowest numbers that have no whole run yet."""
    _, case = contents.cases[address]
    whole = [
        run.repeat
        for run in contents.runs_of(address)
        if run.agent == version and run.input == case.input and run.status != "failed"
    ]
    taken = set(whole)
    wanted = runs if more else max(0, runs - len(whole))
    return [number for number in range(1, len(taken) + wanted + 1) if number not in taken][:wanted]
