"""Has the user's own function suggest a verdict on each run, under each rule that applies to it."""

import asyncio
import inspect
import reprlib
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from pathlib import Path
from time import monotonic
from typing import Any

from reviewer.agents.answers.json_text import mend
from reviewer.agents.failures import NoAnswer
from reviewer.agents.host.agent_loading import NoSuchName, import_named, raised
from reviewer.agents.own.project_files import in_words
from reviewer.agents.own.project_watch import ProjectWatch
from reviewer.agents.own.python_module import JUDGE, cannot_load, exception_in_words, source_of
from reviewer.agents.settings import DEFAULT_CONCURRENCY, DEFAULT_TIMEOUT, AgentSettings
from reviewer.assist.asking import Calls
from reviewer.assist.judge_line import blind_line
from reviewer.assist.judge_plan import JudgePlan, Subject
from reviewer.basics.errors import UserError
from reviewer.basics.records import JsonObject, digest
from reviewer.basics.text import count, listed
from reviewer.model.verdict import Judgement, Suggestion, Verdict
from reviewer.running.pace import work_through
from reviewer.workspace.workspace import Workspace

_VERDICTS: dict[bool | None, Verdict] = {True: "kept", False: "broken", None: "na"}
_WANTED = "Return True (kept), False (broken) or None (does not apply), alone or paired with a reason as text."
_SAVE_SECONDS = 0.5  # a function may answer far faster than a disk can save each answer by itself
_MOST_FAILURES_NAMED = 20


class PythonJudging(Calls):
    noun = "output"

    def __init__(self, workspace: Workspace, spec: str, settings: AgentSettings, subjects: Sequence[Subject]) -> None:
        self._workspace, self._spec, self._settings = workspace, spec, settings
        self._source = source_of(spec, JUDGE)
        self._watch = ProjectWatch(Path.cwd(), workspace.data)
        with self._watch.watching():
            self._function = _load(spec)
        _require_one_argument(self._function, spec)
        self._read_on_loading = set(self._watch.hashes)
        self._unsaved: list[Judgement] = []
        self._saved_at = monotonic()
        self.plan = JudgePlan(workspace, spec, subjects, self._judge_of)
        super().__init__(len(self.plan.unanswered))

    def _judge_of(self, subject: Subject) -> str:
        """Of its code, each file that it has read so far, and what the line holds of the rule and the case.

        A file that it reads only when called is not known at the next start. So no answer that may rest on one is
        found again then, and none outlives an edit to that file.
        """
        rule = subject.rule.model_dump_json(exclude={"cases"}, exclude_unset=True)
        case = subject.case.model_dump_json(exclude_unset=True)
        return digest(self._spec, self._source, self._watch.hashes.copy(), rule, case)

    async def _make_calls(self) -> None:
        self.plan.restore()
        if not self.total:
            return
        self._pace.start()
        try:
            with self._watch.watching():
                await work_through(self.plan.unanswered, self._settings.concurrency or DEFAULT_CONCURRENCY, self._do)
        finally:
            self._save()
        if read_late := sorted(map(in_words, self._watch.hashes.keys() - self._read_on_loading)):
            self._notes.append(f"It read {listed(read_late, 3)} while judging, so it will be asked again next time.")

    async def _do(self, subject: Subject) -> None:
        line = blind_line(self._workspace, subject)
        try:
            suggestion = _suggestion(await _call(self._function, line, self._settings.timeout or DEFAULT_TIMEOUT))
        except NoAnswer as error:
            self._fail(f"run {subject.run.id} under rule {subject.rule.id}: {self._spec} {error}")
        else:
            judge, output = self._judge_of(subject), subject.run.output
            self._unsaved.append(
                Judgement(wording=subject.wording, output=output, judge=judge, model=self._spec, suggestion=suggestion)
            )
        if monotonic() - self._saved_at > _SAVE_SECONDS:
            self._save()
        self._advance()

    def _fail(self, why: str) -> None:
        """A failure is told only if its words are new, so one bug does not fill the screen."""
        is_named = len(self.failures) < _MOST_FAILURES_NAMED
        self.failures.append(why if is_named else f"only the first {count(_MOST_FAILURES_NAMED, 'failure')} are shown.")

    def _save(self) -> None:
        unsaved, self._unsaved, self._saved_at = self._unsaved, [], monotonic()
        self.plan.save(unsaved)

    def _outcome(self) -> str:
        return self.plan.outcome()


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
