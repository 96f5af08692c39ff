"""Which of the rules beside a run the next verdict goes to."""

from reviewer.model.checking.failure import Failure
from reviewer.model.notes import NO_NOTES, RunNotes
from reviewer.model.run_summary import RunSummary
from reviewer.review.agenda import Agenda
from reviewer.review.faults import faults


class Focus:
    """Made when the cursor lands. It starts on the first rule that waits, which is the one most likely broken."""

    def __init__(self, agenda: Agenda, run: RunSummary | None) -> None:
        self.agenda, self.run = agenda, run
        self.rule_id = ""  # empty with no run
        # The conversation goes to the fault of a rule that has one, and otherwise stays where the reader is.
        self.faults_shown: list[str] = []  # the rules that it has gone to, the latest last
        if run is not None:
            self.move_to((agenda.waiting(run) or self.rules)[0])

    @property
    def rules(self) -> list[str]:
        return self.agenda.rules(self.run) if self.run else []

    @property
    def is_listed(self) -> bool:
        """Whether there is more to show than the rule of the run's own case."""
        return self.run is not None and self.rules != [self.run.rule]

    @property
    def notes(self) -> RunNotes:
        """In blind mode, only the reviewer's own while any rule of the run is hidden from them."""
        if self.run is None:
            return NO_NOTES
        workspace = self.agenda.workspace
        hidden = any(self.agenda.hides(self.run, rule_id) for rule_id in self.rules)
        return workspace.notes(self.run, workspace.reviewer if hidden else None)

    def faults(self, rule_id: str) -> list[Failure]:
        if self.run is None or self.agenda.hides(self.run, rule_id):
            return []
        found = faults(self.agenda.workspace, self.run, rule_id)
        if not found or self.is_listed:
            return found
        if all(turn.profile is None for turn in self.agenda.workspace.run(self.run.id).turns):
            return found
        # Under a case's own rule, the margin and the profile already point at the turn.
        return [each for each in found if _is_in_transcript(each)]

    def move_to(self, rule_id: str) -> bool:
        """Says whether the conversation goes to a fault."""
        self.rule_id = rule_id
        has_fault = bool(self.faults(rule_id))
        if has_fault:
            self.faults_shown.append(rule_id)
        return has_fault

    def next_among(self, wanted: list[str], step: int = 1) -> str:
        """Down the list or up it, and round its end."""
        rules = self.rules[::step]
        after = rules.index(self.rule_id) + 1 if self.rule_id in rules else 0
        return next(rule_id for rule_id in rules[after:] + rules[:after] if rule_id in wanted)


def _is_in_transcript(fault: Failure) -> bool:
    return fault.call is not None or fault.path == "reply" or (fault.check == "judge" and bool(fault.quote))
