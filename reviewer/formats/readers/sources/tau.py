"""tau-bench: a list of `{task_id, trial, reward, traj}`."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from reviewer.basics.errors import Problem
from reviewer.basics.records import JsonObject
from reviewer.formats.readers.conversations.imported_transcript import Transcript, case_id_for, suggestion
from reviewer.formats.readers.conversations.messages import Conversation
from reviewer.formats.readers.files.rows import ForeignRecord, Place, attempt, filled, has
from reviewer.model.transcript import text_of
from reviewer.model.verdict import Suggestion

T = TypeVar("T")
_SOURCE = "tau-bench"


class _Trial(ForeignRecord):
    task_id: str
    trial: int = 0
    reward: float | None = None
    traj: list[Any]
    info: JsonObject | None = None


def recognises(row: Any) -> bool:
    return has(row, "task_id", "traj")


def read(place: Place, row: JsonObject) -> Iterator[Transcript | Problem]:
    yield attempt(place, _transcript, row)


def reward(value: float | None) -> Suggestion | None:
    """Both benchmarks count nothing short of a full reward as a success."""
    return None if value is None else suggestion(value >= 1 - 1e-6, f"reward {value:g}")


def with_crashes_placed(items: Iterable[T]) -> Iterator[T]:
    """A trial that crashed does not describe its task. It waits for the file's end, and joins the task's others."""
    cases: dict[str, str] = {}
    crashed = []
    for item in items:
        if isinstance(item, Transcript) and item.source == _SOURCE:
            if not item.messages:
                crashed.append(item)
                continue
            cases[item.details["fields"]["task_id"]] = item.case_id
        yield item
    for trial in crashed:
        trial.case_id = cases.get(trial.details["fields"]["task_id"], trial.case_id)
        yield trial


def _transcript(place: Place, row: JsonObject) -> Transcript:
    trial = _Trial.model_validate(row)
    info = trial.info or {}
    instruction = text_of(info["task"]["instruction"]) if has(info.get("task"), "instruction") else ""
    return Transcript(
        place=place,
        source=_SOURCE,
        conversation=Conversation().extend(trial.traj),
        origin=[trial.trial],
        case_id=case_id_for(f"task {trial.task_id}", trial.task_id, instruction),
        is_task=True,
        situation=instruction and f"The simulated user was told: {instruction}",
        error=text_of(info.get("error")) or None,
        score=reward(trial.reward),
        details={"fields": filled(row | {"traj": None}) | {"task_id": trial.task_id}},
    )
