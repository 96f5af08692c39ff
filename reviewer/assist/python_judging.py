"""Has the user's own function suggest a verdict on each run, under each rule that applies to it."""

from collections.abc import Sequence
from time import monotonic

from reviewer.agents.failures import NoAnswer
from reviewer.agents.own.project_files import in_words
from reviewer.agents.settings import DEFAULT_CONCURRENCY, DEFAULT_TIMEOUT, AgentSettings
from reviewer.assist.asking import Calls
from reviewer.assist.judge_function import JudgeFunction
from reviewer.assist.judge_line import blind_line
from reviewer.assist.judge_plan import JudgePlan, Subject
from reviewer.basics.records import digest
from reviewer.basics.text import count, listed
from reviewer.model.verdict import Judgement
from reviewer.running.pace import work_through
from reviewer.workspace.workspace import Workspace

_SAVE_SECONDS = 0.5  # a function may answer far faster than a disk can save each answer by itself
_MOST_FAILURES_NAMED = 20


class PythonJudging(Calls):
    noun = "output"

    def __init__(self, workspace: Workspace, spec: str, settings: AgentSettings, subjects: Sequence[Subject]) -> None:
        self._workspace, self._spec, self._settings = workspace, spec, settings
        self._function = JudgeFunction(spec, workspace.data, settings.timeout or DEFAULT_TIMEOUT)
        self._watch = self._function.watch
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
        return digest(self._spec, self._function.source, self._watch.hashes.copy(), rule, case)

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
            suggestion = self.plan.weighed(subject, await self._function.ask(line))
        except NoAnswer as error:
            self._fail(f"run {subject.run.id} under rule {subject.rule.id}: {error}")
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
