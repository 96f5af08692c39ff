"""The user's own judging function: loads it, calls it and reads its answer."""

import asyncio
import inspect
import reprlib
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from reviewer.agents.answers.json_text import mend
from reviewer.agents.failures import NoAnswer
from reviewer.agents.host.agent_loading import NoSuchName, import_named, raised
from reviewer.agents.own.project_watch import ProjectWatch
from reviewer.agents.own.python_module import JUDGE, cannot_load, exception_in_words, source_of
from reviewer.basics.errors import UserError
from reviewer.basics.records import JsonObject
from reviewer.model.verdict import Suggestion, Verdict

_VERDICTS: dict[bool | None, Verdict] = {True: "kept", False: "broken", None: "na"}
_WANTED = "Return True (kept), False (broken) or None (does not apply), alone or paired with a reason as text."


class JudgeFunction:
    def __init__(self, spec: str, store: Path, seconds: float) -> None:
        """Raises UserError if it cannot be loaded. `store` is the folder of runs and verdicts."""
        self._spec, self._seconds = spec, seconds
        self.source = source_of(spec, JUDGE)
        self.watch = ProjectWatch(Path.cwd(), store)
        with self.watch.watching():
            self._function = _load(spec)
        _require_one_argument(self._function, spec)

    async def ask(self, line: JsonObject) -> Suggestion:
        """Raises NoAnswer."""
        try:
            return _suggestion(await _call(self._function, line, self._seconds))
        except NoAnswer as error:
            raise NoAnswer(f"{self._spec} {error}") from None


def _load(spec: str) -> Callable[..., Any]:
    module, _, name = spec.rpartition(":")
    try:
        function: Callable[..., Any] | None = import_named(spec)
    except NoSuchName:
        function = None
    except (Exception, SystemExit) as error:
        raise UserError(cannot_load(module, raised(error), "Install reviewer beside your judge's packages.")) from None
    if not callable(function):
        raise UserError(f"{module} has no function named {name}.")
    return function


def _require_one_argument(function: Callable[..., Any], spec: str) -> None:
    try:
        inspect.signature(function).bind({})
    except TypeError:
        raise UserError(f"{spec} must take one argument: the run, as a line of a `jsonl` export.") from None
    except ValueError:  # a function that is not written in Python may not say what it takes
        return


async def _call(function: Callable[..., Any], line: JsonObject, seconds: float) -> Any:
    try:
        async with asyncio.timeout(seconds) as deadline:
            value, error = await asyncio.wrap_future(_in_a_thread(function, line))
            if error is None and not isinstance(value, Iterator):
                return await value if inspect.isawaitable(value) else value
    except (Exception, SystemExit, asyncio.CancelledError) as from_awaiting:
        task = asyncio.current_task()
        if task and task.cancelling():
            raise
        if deadline.expired():
            raise NoAnswer(f"gave no answer in {seconds:g} s. Allow longer with --timeout.") from None
        error = from_awaiting
    raise NoAnswer(f"raised {exception_in_words(raised(error))}" if error else f"returned a generator. {_WANTED}")


def _in_a_thread(function: Callable[..., Any], line: JsonObject) -> Future[tuple[Any, BaseException | None]]:
    """One of its own, not one from a pool, since the function may be stuck for ever."""
    outcome: Future[tuple[Any, BaseException | None]] = Future()

    def work() -> None:
        try:
            outcome.set_result((function(line), None))
        except BaseException as error:
            outcome.set_result((None, error))

    outcome.set_running_or_notify_cancel()
    threading.Thread(target=work, daemon=True).start()
    return outcome


def _suggestion(returned: Any) -> Suggestion:
    """Nothing passes for True or False: a match object, a count or the text "broken" would all read as kept."""
    is_pair = isinstance(returned, tuple | list) and len(returned) == 2
    said, reason = returned if is_pair else (returned, None)
    if not (isinstance(said, bool | None) and isinstance(reason, str | None)):
        raise NoAnswer(f"returned {reprlib.repr(returned)}. {_WANTED}")
    return Suggestion(by="judge", verdict=_VERDICTS[said], why=mend(reason or "").strip())
