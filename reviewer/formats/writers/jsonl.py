"""Our own format: a line for each run under a rule, from which `import` can rebuild it all."""

from collections.abc import Iterator
from dataclasses import asdict, fields
from typing import Any

from reviewer.basics.records import JsonObject, Model
from reviewer.basics.text import as_json
from reviewer.formats.writers.format_version import FORMAT, NEWEST_FORMAT, format_of
from reviewer.formats.writers.json_line import json_line
from reviewer.formats.writers.machine_words import placed_suggestions
from reviewer.model.labelled import LabelledRun, LabelledSet
from reviewer.model.notes import Note
from reviewer.model.run import BadlyPlayedRun
from reviewer.model.simulated import simulated_by
from reviewer.model.verdict import Event

_TURN = ("profile", "reply", "route", "confidence", "confidence_from")
_VERDICT = ("reviewer", "verdict", "comment", "at", "via", "correction", "corrected_calls")
_EVENT = [field.name for field in fields(Event) if field.name not in ("case", "rule")]


def rows(labelled: LabelledSet) -> Iterator[str]:
    settings = labelled.suite.model_dump(exclude_defaults=True, exclude={"rules"})
    # These two are most of the prompt, which each line already has among its messages.
    short_settings = {key: value for key, value in settings.items() if key not in ("instructions", "own_prompt")}
    first_line: JsonObject = {"suite": settings}
    if labelled.current:
        first_line["asked_for"] = labelled.current.model_dump()
    if labelled.general_rules:  # one that applies to no run has no line of its own, and must not get lost
        first_line["general_rules"] = [_written(rule, "cases") for rule in labelled.general_rules]
    for number, item in enumerate(labelled.runs):
        yield json_line(_line(item, first_line if number == 0 else {"suite": short_settings}), exact=True)


def _line(item: LabelledRun, of_suite: JsonObject) -> JsonObject:
    run, agent, standing = item.run, item.agent, item.standing
    version = NEWEST_FORMAT if "general_rules" in of_suite else format_of(item)
    # As it is stored, so that an import makes the same run of it. The mark is in its history.
    status, error = (
        (run.stored_status, run.stored_error) if isinstance(run, BadlyPlayedRun) else (run.status, run.error)
    )
    return {
        "format": version,
        "run": run.id,
        "status": status,
        "error": error,
        "rule": {"id": item.rule_id} | _attributes(item.rule, "kind", "text", "written_by"),
        "case": {"id": run.case} | _attributes(item.case, "difficulty", "expect", "route", "written_by"),
        "agent": _attributes(agent, "name", "model", "version"),
        "messages": run.messages,
        "turns": [_attributes(turn, *_TURN) for turn in run.turns],
        "verdict": standing.verdict,
        "verdicts": [_verdict(item, opinion) for opinion in standing.opinions.values()],
        "failure_modes": [{"tag": name, "runs": runs} for name, runs in item.ranked_modes],
        "notes": [_note(note) for note in item.noted.notes],
        "suggestions": _suggestions(item, version),
        "stale": standing.stale,
        "flagged": item.flag is not None,
        "simulated_by": simulated_by(run.details),
        "badly_played": isinstance(run, BadlyPlayedRun),
        # As text, because its parts differ in shape from line to line, and Arrow wants one type for a column.
        "restore": as_json(_restore(item, of_suite)),
    }


def _verdict(item: LabelledRun, opinion: Event) -> JsonObject:
    """Never null, since Arrow takes a column's type from the first lines that it reads."""
    tags = item.noted.modes_by(opinion.reviewer, item.rule_id)
    return _attributes(opinion, *_VERDICT) | {"in_view": opinion.in_view or "", "tags": tags}


def _note(note: Note) -> JsonObject:
    return {"reviewer": note.reviewer, "turn": note.turn or 0, "text": note.text, "tags": list(note.modes)}


def _suggestions(item: LabelledRun, version: int) -> list[JsonObject]:
    if version == FORMAT:
        return [_attributes(suggestion, "by", "verdict", "why") for suggestion in item.suggestions]
    return placed_suggestions(item)


def _restore(item: LabelledRun, of_suite: JsonObject) -> JsonObject:
    """What `import` needs beyond the rest of the line. `rows` adds the keys that are about the whole suite.

    `rules` has the case's rule, then this line's if that is another. `history` has what was not undone, oldest first.
    `noting` has the notes and tags under other rules, and renames. `judgements` has each judge's latest, newest first.
    """
    run = item.run
    rules = [item.own_rule] if item.under_own_rule else [item.own_rule, item.rule]
    return {
        **of_suite,
        "rules": [_written(rule, "cases") for rule in rules if rule],
        "case": _written(item.case) if item.case else None,
        "agent": item.agent.model_dump(exclude={"name", "model", "version"}),
        "run": run.model_dump(exclude={"id", "status", "error", "messages", "turns"}),
        "turns": [turn.model_dump(exclude=set(_TURN)) for turn in run.turns],
        "history": [_event(event) | _staleness(item, event) for event in item.history],
        "carried": _carried(item),
        **_noting(item),
        "flag": _event(item.flag) if item.flag else None,
        "judgements": [judgement.model_dump() for judgement in item.judgements],
    }


def _noting(item: LabelledRun) -> JsonObject:
    return {"noting": [_event(event) | {"rule": event.rule} for event in item.noting]} if item.noting else {}


def _carried(item: LabelledRun) -> list[JsonObject]:
    """The verdicts that count here, but were given on an identical run."""
    counting = [*item.standing.opinions.values(), item.standing.settlement]
    return [_event(event) for event in counting if event and event.run != item.run.id]


def _event(event: Event) -> JsonObject:
    return {name: value for name in _EVENT if (value := getattr(event, name))}


def _staleness(item: LabelledRun, event: Event) -> JsonObject:
    if event.wording == item.wording:
        return {}
    judged = item.old_wordings.get(event.wording)
    return {"stale": True, "judged": asdict(judged) if judged else None}


def _written(model: Model, *without: str) -> JsonObject:
    """As in the YAML, where `is: null` is a check and no `is` is not."""
    return model.model_dump(by_alias=True, exclude_unset=True, exclude=set(without))


def _attributes(source: object, *names: str) -> dict[str, Any]:
    return {name: getattr(source, name, None) for name in names}
