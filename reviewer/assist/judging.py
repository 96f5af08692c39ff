"""Has a model suggest kept or broken, once for each distinct output."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from reviewer.agents.settings import AgentSettings
from reviewer.assist import judge_prompt
from reviewer.assist.asking import Questions
from reviewer.assist.judge_examples import examples_by_rule
from reviewer.assist.judge_prompt import Example
from reviewer.basics.records import digest
from reviewer.basics.text import count
from reviewer.model.address import CaseAddress
from reviewer.model.checking.tool_effects import with_tool_effects
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Case, Rule
from reviewer.model.verdict import Judgement
from reviewer.model.verdict_identity import Wording
from reviewer.workspace.contents import Contents
from reviewer.workspace.workspace import Workspace

if TYPE_CHECKING:
    from reviewer.agents.models.ask import Asker


class _Job(NamedTuple):
    """One distinct output to judge."""

    rule: Rule
    case: Case
    run: RunSummary  # the first that has this output
    wording: str
    judge: str  # a hash of all that makes one judge differ from another
    examples: list[Example]


class Judging(Questions[_Job]):
    noun = "output"

    def __init__(
        self, workspace: Workspace, settings: AgentSettings, cases: Sequence[CaseAddress], learn: bool = False
    ) -> None:
        self._workspace, self._model = workspace, settings.model or ""
        self.verdicts: list[str] = []
        self.examples = examples_by_rule(workspace, {address.rule for address in cases}) if learn else {}
        self.runs = 0
        distinct: dict[tuple[str, str], _Job] = {}
        for address in cases:
            for job in self._job_for_each_run(address, settings):
                self.runs += 1
                distinct.setdefault((job.wording, job.run.output), job)
        unanswered, self._superseded = _sort_out_answered(workspace, distinct.values())
        self.known = len(distinct) - len(unanswered)
        super().__init__(settings, unanswered, len(unanswered))

    def _job_for_each_run(self, address: CaseAddress, settings: AgentSettings) -> list[_Job]:
        result = self._workspace.totals.of_case(address)
        if result.flag:
            return []
        rule, case = self._workspace.cases[address]
        wording = Wording.of(rule, case).id
        examples = [example for example in self.examples.get(rule.id, ()) if example.wording != wording]
        # Whether it has examples, and not which: one more verdict must not make every answer out of date.
        judge = digest(self._model, settings.parameters, judge_prompt.INSTRUCTIONS, bool(examples))
        return [_Job(rule, case, run, wording, judge, examples) for run in result.runs]

    def plan(self) -> str:
        if not self.runs:
            return "Nothing to judge: these cases have no runs, or are flagged as wrong."
        if not self.total:
            return f"Nothing to judge: {self._model} has already answered for {count(self.runs, 'run')}."
        calls, runs = count(self.total, "call"), count(self.runs, "run")
        outputs = count(self.total + self.known, "distinct output")
        judged_before = f", {self.known:,} judged before" if self.known else ""
        return f"{calls} to {self._model}, for {runs} with {outputs}{judged_before}."

    def learning(self) -> str:
        if not self.examples:
            return "Nothing to learn from: no run of these rules has a kept or broken verdict with a comment."
        cases = count(sum(map(len, self.examples.values())), "case")
        return f"Learning from {cases} of {count(len(self.examples), 'rule')}, which `agree` leaves out of its score."

    async def run(self, on_progress: Callable[[], None] = lambda: None) -> None:
        # The newest judge is the one shown. Where another has spoken since, this one's answers are stored again.
        self._workspace.add_judgements(self._superseded)
        await super().run(on_progress)

    async def _do(self, asker: "Asker", job: _Job) -> None:
        run = with_tool_effects(self._workspace.suite, self._workspace.run(job.run.id))
        # One judgement serves every agent version with this output, so their prompts are left out. An imported
        # run's prompt is shown, since nothing else says what that agent was told.
        with_prompt = self._workspace.agent(run.agent).brief is None
        question = judge_prompt.question(job.rule, job.case, run, job.examples, with_prompt)
        if answer := await self._ask(asker, question, judge_prompt.SCHEMA):
            judgement = Judgement(
                wording=job.wording,
                output=job.run.output,
                judge=job.judge,
                model=self._model,
                suggestion=judge_prompt.suggestion(answer, run),
                learned_from=tuple(example.address for example in job.examples),
            )
            self._workspace.add_judgements([judgement])
            self.verdicts.append(judgement.suggestion.verdict)
        self._advance()

    def _outcome(self) -> str:
        judged = f"Judged {len(self.verdicts):,} of {count(self.total, self.noun)}"
        if not self.verdicts:
            return judged
        return f"{judged}: {self.verdicts.count('kept'):,} suggested kept, {self.verdicts.count('broken'):,} broken"


def _sort_out_answered(contents: Contents, jobs: Iterable[_Job]) -> tuple[list[_Job], list[Judgement]]:
    """The jobs that their judge has not answered, and its answers that another judge has since superseded."""
    unanswered, superseded = [], []
    for job in jobs:
        newest_first = contents.store.judgements.of(job.wording, job.run.output)
        own = next((judgement for judgement in newest_first if judgement.judge == job.judge), None)
        if own is None:
            unanswered.append(job)
        elif own is not newest_first[0]:
            superseded.append(own)
    return unanswered, superseded
