"""What an import would add. Every row is weighed against the suite and the store before anything is written."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from reviewer.basics.credentials import keys_in
from reviewer.basics.errors import Problem
from reviewer.basics.records import digest
from reviewer.exchange.import_overlap import Overlap, Overlaps
from reviewer.exchange.import_rules import NewRules
from reviewer.exchange.import_runs import NewRuns
from reviewer.exchange.import_scratch import DiskMap, Scratch
from reviewer.formats.readers.conversations.imported_transcript import FirstReading, Transcript, fingerprint
from reviewer.formats.readers.conversations.tidy import KEYS
from reviewer.formats.readers.exported_run import ExportedRun
from reviewer.formats.readers.files.rows import BadRow, attempt, shown
from reviewer.formats.readers.recognising import Item
from reviewer.formats.readers.sources.case_sheet import SheetCase
from reviewer.formats.sheets import folded, whole_number
from reviewer.model.labelled import AgentRequest
from reviewer.model.run import AgentVersion, Run
from reviewer.model.suite import Case, Suite
from reviewer.model.verdict import Event, Judgement
from reviewer.model.verdict_identity import Wording
from reviewer.storage.store import Store

_OWN_NAMES = "Lines of an export, which keep their own rule and agent whatever --rule and --agent say"
_TWICE = "Runs that are in the files more than once, and are taken once"
_REWORDED = "Lines whose rule or case reads differently in the suite, so that their verdicts do not count"


@dataclass
class _FileSoFar:
    """All the transcripts of one file are of one agent version, which is known only at its end."""

    alike: DiskMap[int]  # identical transcripts so far, by fingerprint
    runs: DiskMap[None]  # their ids
    sources: set[str] = field(default_factory=set)
    models: set[str] = field(default_factory=set)

    def agent(self, name: str | None) -> AgentVersion:
        source, model = ", ".join(sorted(self.sources)), ", ".join(sorted(self.models - {""}))
        version = digest("imported", source, model, name)
        return AgentVersion(version=version, name=name or model or source, model=model or "unknown", source=source)


class ImportPlan:
    def __init__(self, rules: NewRules, runs: NewRuns, store: Store, agent_name: str | None, scratch: Scratch) -> None:
        self.rules, self.runs = rules, runs
        self.settings: Suite | None = None  # of the suite that an export came from
        self.asked_for: AgentRequest | None = None  # that suite's current agent, unless this one has its own
        self.events: dict[str, Event] = {}
        self.wordings: set[Wording] = set()
        self.judgements: dict[tuple[str, str, str], Judgement] = {}
        self.bad_rows: list[Problem] = []
        self.notes: Counter[str] = Counter()
        self.overlapping: Counter[Overlap | None] = Counter()
        self.good_rows = 0
        self._overlaps = Overlaps(store.runs)
        self._store, self._agent_name = store, agent_name
        self._files: defaultdict[str, _FileSoFar] = defaultdict(
            lambda: _FileSoFar(scratch.new_map(), scratch.new_map())
        )
        self._carried: list[tuple[str, list[Event]]] = []  # each with the run that they were carried to

    def take(self, item: Item | Problem) -> None:
        problem = item if isinstance(item, Problem) else attempt(item.place, self._take, item)
        if problem:
            self.bad_rows.append(problem)
        else:
            self.good_rows += 1

    def finish(self) -> None:
        for file in self._files.values():
            self.runs.assign(file.runs, file.agent(self._agent_name))
        self._files.clear()
        self._keep_carried()

    def _keep_carried(self) -> None:
        """A carried verdict whose own run did not come along becomes one on the run that it was carried to."""
        for run_id, events in self._carried:
            ids = {event.id: digest(event.id, run_id) for event in events if event.run not in self.runs}
            for event in events:
                if event.id in ids:
                    targets = tuple(ids.get(target, target) for target in event.targets)
                    self._add_event(replace(event, id=ids[event.id], run=run_id, targets=targets))

    def _take(self, _: object, item: Item) -> None:
        if isinstance(item, Transcript):
            self._take_transcript(item, self._files[item.place.file])
        elif isinstance(item, SheetCase):
            self._take_sheet_case(item)
        else:
            self._take_exported(item)

    def _take_transcript(self, transcript: Transcript, file: _FileSoFar) -> None:
        rule_id = self.rules.choose("")
        run_id = transcript.id or self._derived_id(transcript, rule_id, file)
        case = self.rules.case(rule_id, transcript.case_id) or transcript.case()
        run = Run(
            id=run_id,
            rule=rule_id,
            case=case.id,
            input=case.input,
            agent="",
            status="failed" if transcript.error else "complete",
            error=transcript.error,
            messages=transcript.messages,
            turns=transcript.turns,
            usage=transcript.usage,
            score=transcript.score,
            details=transcript.details,
        )
        readings = [transcript.first_reading, *(earlier.reading() for earlier in transcript.earlier_readings())]
        if self.runs.add(run, transcript.place, bool(transcript.id), (_as_first_stored(run, one) for one in readings)):
            file.runs[run.id] = None
            self._take_note(transcript, run)
            self.rules.add_case(rule_id, case)
        elif run.id in self.runs.ids:
            self.notes[_TWICE] += 1
        elif self.rules.is_new(rule_id):  # in a rule that is still there, a case that someone deleted stays away
            self.rules.add_case(rule_id, self._case_as_stored(transcript, run_id) or case)
        file.sources.add(transcript.source)
        file.models.add(transcript.model)

    def _take_note(self, transcript: Transcript, run: Run) -> None:
        self.notes.update(transcript.all_notes())
        if not transcript.is_task:
            self.overlapping[self._overlaps.of(run)] += 1

    def _case_as_stored(self, transcript: Transcript, run_id: str) -> Case | None:
        """The first release made a case of the opening alone. Its runs and their verdicts need that case back."""
        stored = self._store.runs.summaries.get(run_id)
        readings = transcript.earlier_readings() or [transcript]
        cases = [readings[-1].case(opening_only=True), *(reading.case() for reading in readings)]
        matching = (
            case.model_copy(update={"id": stored.case}) for case in cases if stored and stored.input == case.input
        )
        return next(matching, None)

    def _derived_id(self, transcript: Transcript, rule_id: str, file: _FileSoFar) -> str:
        """Stored runs have these ids, so the recipe must never change."""
        case_id, messages, details, score, _ = transcript.first_reading
        origin = transcript.origin
        if origin is None:
            origin = [details, score.why if score else None]
        first = [transcript, *transcript.earlier_readings()][-1]
        content = fingerprint(first.source, rule_id, case_id, self._agent_name, first.model, messages, origin)
        file.alike[content] = number = file.alike.get(content, 0) + 1
        return "r" + digest(content, number)[:14]

    def _take_sheet_case(self, row: SheetCase) -> None:
        rule_id = self.rules.choose(row.rule)
        case = row.case
        if not self.rules.case(rule_id, case.id):
            case = case.model_copy(update={"id": whole_number(case.id)})
        known = self.rules.case(rule_id, case.id)
        if known is None:
            self.rules.add_case(rule_id, case)
            self.notes.update(row.notes)
        elif any(getattr(known, name) != getattr(case, name) for name in case.model_fields_set):
            raise BadRow(f"Rule {rule_id} has another case with the id {shown(known.id)}. Give this row its own id.")
        else:
            self.rules.known += 1

    def _take_exported(self, line: ExportedRun) -> None:
        if line.suite is None:
            line = self._with_known_case(line)
        run = line.run
        known_case = self.rules.case(run.rule, run.case)
        if any(map(self._differs_from_known, line.events)):
            raise BadRow("One of its verdicts is already here, and differs. To change verdicts, use `mark --from`.")
        if self.runs.add(line.run, line.place):
            self.notes[KEYS] += len(keys_in([run.details, run.error, line.agent.parameters]))
            self.runs.assign([run.id], line.agent, numbered=line.suite is not None)
            self.notes[_OWN_NAMES] += 1 if self._agent_name or self.rules.wanted else 0
        self._add_settings(line)
        self._add_rules_and_case(line, known_case)
        self._add_verdicts(line)
        self._add_judgements(line.judgements)

    def _with_known_case(self, line: ExportedRun) -> ExportedRun:
        """For a line without `restore`. Of a run's lines, the first tells which rule its case is under."""
        home = self.runs.address_of(line.run.id) or line.run.address
        case = self.rules.case(home.rule, line.run.case)
        if case is None:
            return line
        return line.of_case(case) if home.rule == line.rule_id else line.under_other_rule(home, case)

    def _add_settings(self, line: ExportedRun) -> None:
        """The first line that has them decides."""
        self.settings = self.settings or line.suite
        if line.asked_for and not self._store.runs.versions.asked_for():
            self.asked_for = self.asked_for or line.asked_for

    def _add_rules_and_case(self, line: ExportedRun, known_case: Case | None) -> None:
        for rule in line.rules:
            self.rules.add_rule(rule)
            if line.suite is not None:
                self.rules.compare_checks(rule)
        if line.case and self.rules.rule(line.run.rule):
            self.rules.add_case(line.run.rule, line.case)
            self.notes[_REWORDED] += int(self._is_reworded(line, known_case or line.case))

    def _add_verdicts(self, line: ExportedRun) -> None:
        for event in line.events:
            self._add_event(event)
        if line.carried:
            self._carried.append((line.run.id, line.carried))
        if line.events or line.carried:
            self.wordings.update(line.wordings)

    def _differs_from_known(self, event: Event) -> bool:
        """An export may spell a reviewer's name in another letter case than the stored verdict does."""
        known = self.events.get(event.id) or self._store.verdicts.events.get(event.id)
        if known is None:
            return False
        return (folded(known.reviewer), known.verdict, known.run) != (folded(event.reviewer), event.verdict, event.run)

    def _add_judgements(self, newest_first: list[Judgement]) -> None:
        for judgement in reversed(newest_first):
            stored = self._store.judgements.of(judgement.wording, judgement.output)
            if not any(other.judge == judgement.judge for other in stored):
                self.judgements.setdefault((judgement.wording, judgement.output, judgement.judge), judgement)

    def _is_reworded(self, line: ExportedRun, case: Case) -> bool:
        rule = self.rules.rule(line.rule_id)
        wording_of = Wording.of if line.rule_id == line.run.rule else Wording.of_other_rule
        return rule is not None and wording_of(rule, case).id not in {wording.id for wording in line.wordings}

    def _add_event(self, event: Event) -> None:
        if event.id not in self._store.verdicts.events:
            self.events.setdefault(event.id, event)


def _as_first_stored(run: Run, reading: FirstReading) -> Run:
    fields = {"case": reading.case_id, "messages": reading.messages, "details": reading.details, "score": reading.score}
    return run.model_copy(update=fields | {"status": "failed" if reading.failed else "complete"})
