"""What one line of our own export holds."""

from dataclasses import dataclass, field, replace

from reviewer.basics.records import digest
from reviewer.formats.readers.files.rows import Place
from reviewer.model.address import CaseAddress
from reviewer.model.labelled import AgentRequest
from reviewer.model.run import AgentVersion, Run
from reviewer.model.suite import Case, Rule, Suite
from reviewer.model.verdict import Event, Judgement
from reviewer.model.verdict_identity import Wording


@dataclass
class ExportedRun:
    """A run under one rule, with its verdicts and comments."""

    place: Place
    rule_id: str
    run: Run
    agent: AgentVersion
    rules: list[Rule]
    case: Case | None
    events: list[Event]
    wordings: list[Wording]
    carried: list[Event] = field(default_factory=list)  # given on another run, which the file need not hold
    judgements: list[Judgement] = field(default_factory=list)
    suite: Suite | None = None  # None for a line without `restore`, whose case is only inferred from its run
    asked_for: AgentRequest | None = None  # only on a file's first line

    def of_case(self, case: Case) -> "ExportedRun":
        """As a run of this case, for a line that does not say what its own case gave the agent."""
        wording = replace(self.wordings[0], input=case.input)
        run = self.run.model_copy(update={"input": case.input})
        return replace(self, run=run, wordings=[wording], events=[replace(e, wording=wording.id) for e in self.events])

    def under_other_rule(self, home: CaseAddress, case: Case) -> "ExportedRun":
        """For a line that does not say whose case its run is of, where that turns out to be another rule's."""
        wording = Wording.of_other_rule(self.rules[0], case)
        run = self.run.model_copy(update={"rule": home.rule, "input": case.input})
        ids = [digest(event.id, event.rule) for event in self.events]  # the same may be said under each rule
        events = [
            replace(event, id=key, action=key, case=home, wording=wording.id)
            for event, key in zip(self.events, ids, strict=True)
        ]
        return replace(self, run=run, case=None, wordings=[wording], events=events)
