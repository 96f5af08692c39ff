"""Our own `jsonl` export. A line with its `restore` column comes back exactly, and one without as far as it goes."""

from collections.abc import Iterator
from datetime import datetime
from functools import cache
from typing import Any

from pydantic import Field, TypeAdapter

from reviewer.basics.errors import Problem
from reviewer.basics.records import JsonObject, digest
from reviewer.formats.readers.conversations.imported_transcript import Transcript, as_id
from reviewer.formats.readers.conversations.messages import Conversation
from reviewer.formats.readers.conversations.tidy import check_depth
from reviewer.formats.readers.exported_run import ExportedRun
from reviewer.formats.readers.files.json_rows import parse
from reviewer.formats.readers.files.rows import BadRow, ForeignRecord, Place, attempt, filled, has, shown
from reviewer.formats.sheets import folded
from reviewer.formats.writers.format_version import NEWEST_FORMAT
from reviewer.model.labelled import AgentRequest
from reviewer.model.run import AgentVersion, Run, Status, Turn
from reviewer.model.run_summary import summarise
from reviewer.model.suite import Case, Message, Rule, Suite
from reviewer.model.verdict import Event, Judgement, RunVerdict, Suggestion
from reviewer.model.verdict_identity import Wording

_LAST_CLOCK = 2**53


class _Named(ForeignRecord):
    id: str


class _Suggested(Suggestion):
    call: int | None = None


class _ExportLine(ForeignRecord):
    run: str
    status: Status = "complete"
    error: str | None = None
    rule: _Named
    case: _Named
    agent: JsonObject = Field(default_factory=dict)
    messages: list[Message]
    turns: list[JsonObject] = Field(default_factory=list)
    verdict: RunVerdict | None = None
    verdicts: list[JsonObject] = Field(default_factory=list)
    notes: list[JsonObject] = Field(default_factory=list)
    suggestions: list[_Suggested] = Field(default_factory=list)
    restore: str | None = None


class _Restore(ForeignRecord):
    suite: Suite
    asked_for: AgentRequest | None = None
    general_rules: list[Rule] = Field(default_factory=list)
    rules: list[JsonObject]
    case: JsonObject | None
    agent: JsonObject
    run: JsonObject
    turns: list[JsonObject]
    history: list[JsonObject]
    carried: list[JsonObject]
    noting: list[JsonObject] = Field(default_factory=list)
    flag: JsonObject | None
    judgements: list[Judgement]


def recognises(row: Any) -> bool:
    return has(row, "format", "run") and isinstance(row["format"], int | float)


def read(place: Place, row: JsonObject) -> Iterator[ExportedRun | Problem]:
    if row["format"] > NEWEST_FORMAT:
        advice = f"this version reads up to {NEWEST_FORMAT}. Upgrade reviewer."
        raise place.refusal(f"This is in format {row['format']}, and {advice}")
    yield attempt(place, _exported, row)


def _exported(place: Place, row: JsonObject) -> ExportedRun:
    check_depth(row)
    line = _ExportLine.model_validate(row)
    exported = _restored(place, line, parse(line.restore)) if line.restore else _inferred(place, line)
    _check_run(exported.run)
    _check_verdicts(line, [*exported.events, *exported.carried])
    return exported


def _restored(place: Place, line: _ExportLine, given: Any) -> ExportedRun:
    check_depth(given)
    restore = _Restore.model_validate(given)
    run = _restored_run(line, restore)
    rules = [_restored_rule(line, fields) for fields in restore.rules]
    case = None if restore.case is None else Case.model_validate(restore.case | line.case.rest | {"id": run.case})
    wordings = _stale_wordings(restore)
    if case:
        wordings += [_wording(rule, case, run) for rule in rules]
    about = {"rule": line.rule.id, "case": run.address}
    events = [_event(event | about) for event in restore.history]
    events += [_event(event | {"case": run.address if event.get("run") else ""}) for event in restore.noting]
    if restore.flag:
        events.append(_event(restore.flag | about | {"rule": run.rule}))
    agent = AgentVersion.model_validate(restore.agent | line.agent | {"version": run.agent})
    carried = [_event(event | about) for event in restore.carried]
    rules += restore.general_rules
    return ExportedRun(
        place,
        line.rule.id,
        run,
        agent,
        rules,
        case,
        events,
        wordings,
        carried,
        restore.judgements,
        restore.suite,
        restore.asked_for,
    )


def _restored_run(line: _ExportLine, restore: _Restore) -> Run:
    if len(line.turns) != len(restore.turns):
        raise BadRow('"turns" and "restore" disagree on how many turns there are. Export the run again.')
    turns = [rest | turn for turn, rest in zip(line.turns, restore.turns, strict=True)]
    columns = {"id": line.run, "status": line.status, "error": line.error, "messages": line.messages, "turns": turns}
    return Run.model_validate(restore.run | columns)


def _restored_rule(line: _ExportLine, fields: JsonObject) -> Rule:
    return Rule.model_validate(fields | line.rule.rest if fields.get("id") == line.rule.id else fields)


def _stale_wordings(restore: _Restore) -> list[Wording]:
    return [_adapter(Wording).validate_python(event["judged"]) for event in restore.history if event.get("judged")]


def _wording(rule: Rule, case: Case, run: Run) -> Wording:
    return Wording.of(rule, case) if rule.id == run.rule else Wording.of_other_rule(rule, case)


def _inferred(place: Place, line: _ExportLine) -> ExportedRun:
    transcript = Transcript(
        place=place, source="jsonl", conversation=Conversation().extend(line.messages), error=line.error
    )
    turns = [turn.model_dump() for turn in transcript.turns]
    if "turns" in line.model_fields_set and len(line.turns) <= len(turns):
        # Answers in a case's context come first and are no turns, and an answer that gave none comes last.
        answers = turns if line.status == "complete" or len(line.turns) == len(turns) else turns[:-1]
        turns = [a | t for a, t in zip(answers[len(answers) - len(line.turns) :], line.turns, strict=True)]
    rule = Rule.model_validate(line.rule.rest | {"id": line.rule.id})
    case = Case.model_validate(transcript.case().model_dump(exclude_unset=True) | line.case.rest | {"id": line.case.id})
    names = {"name": "jsonl", "model": "", "version": digest("jsonl", line.agent), "source": "jsonl"}
    agent = AgentVersion.model_validate(names | filled(line.agent))
    scores = (each.model_dump(exclude={"call"}) for each in line.suggestions if each.by == "imported")
    score = next(scores, None)
    fields = {"id": line.run, "rule": rule.id, "case": case.id, "input": case.input, "agent": agent.version}
    run = Run(**fields, status=line.status, error=line.error, messages=transcript.messages, turns=turns, score=score)
    wording, events = Wording.of(rule, case), []
    about = {"rule": rule.id, "case": run.address, "run": run.id, "output": summarise(run, 0).output}
    for verdict_fields in [*map(filled, line.verdicts), *_loose_notes(line)]:
        key = digest(run.id, verdict_fields)
        stamp = {"id": key, "action": key, "clock": _clock(verdict_fields.get("at")), "via": "import"}
        events.append(_event(verdict_fields | about | stamp | {"wording": wording.id}))
    return ExportedRun(place, rule.id, run, agent, [rule], case, events, [wording])


def _loose_notes(line: _ExportLine) -> Iterator[JsonObject]:
    """Those that are not a verdict's comment too."""
    comments = [(each.get("reviewer"), each.get("comment")) for each in line.verdicts]
    for note in line.notes:
        reviewer, text = note.get("reviewer"), note.get("text")
        if (reviewer, text) not in comments:
            yield {"type": "comment", "reviewer": reviewer, "comment": text, "turn": note.get("turn") or None}


def _clock(at: Any) -> int:
    """So that a verdict given here since then stays the later one."""
    try:
        return max(1, int(datetime.fromisoformat(at).timestamp() * 1000))
    except (TypeError, ValueError, OverflowError):
        return 1


def _event(fields: JsonObject) -> Event:
    event: Event = _adapter(Event).validate_python(fields)
    if not (event.id and event.action and 0 < event.clock < _LAST_CLOCK) or event.type == "undo":
        raise BadRow("The record of a verdict is damaged. Export the run again.")
    if not all(name.strip() for name in event.tags):
        raise BadRow('Each of "tags" needs a name.')
    if not event.reviewer.strip() or not event.is_whole:
        raise BadRow('Each of "verdicts" needs a "reviewer" and a "verdict".')
    return event


def _check_verdicts(line: _ExportLine, events: list[Event]) -> None:
    """A verdict that was changed in one column only would otherwise be passed over in silence."""
    recorded = [(folded(event.reviewer), event.verdict) for event in events]
    listed = [(folded(str(fields.get("reviewer"))), fields.get("verdict")) for fields in line.verdicts]
    possible = (None, "disputed", *(event.verdict for event in events))
    if line.verdict not in possible or any(pair not in recorded for pair in listed):
        raise BadRow("Its verdict and the record of who gave it disagree. To change verdicts, use `mark --from`.")


def _check_run(run: Run) -> None:
    if not run.id.strip() or not run.id.isprintable():
        raise BadRow(f"{shown(run.id)} cannot be the id of a run.")
    for name in (run.rule, run.case):
        if not name or as_id(name) != name:
            raise BadRow(f"{shown(name)} cannot be the id of a rule or a case.")
    if not all(map(_has_sound_calls, run.messages)):
        raise BadRow("A message's \"tool_calls\" are not in OpenAI's chat shape.")
    if not all(_is_sound(turn, run) for turn in run.turns):
        raise BadRow("A turn has no message, or a confidence that is not from 0 to 1.")


def _has_sound_calls(message: Message) -> bool:
    calls = message.get("tool_calls") or []
    return isinstance(calls, list) and all(
        isinstance(call, dict) and isinstance(call.get("function") or {}, dict) for call in calls
    )


def _is_sound(turn: Turn, run: Run) -> bool:
    return 0 <= turn.message < len(run.messages) and 0 <= (turn.confidence or 0) <= 1


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
