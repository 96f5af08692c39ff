"""Has a model suggest a verdict on each run, under each rule that applies to it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from reviewer.agents.settings import AgentSettings
from reviewer.assist import judge_prompt
from reviewer.assist.asking import Questions
from reviewer.assist.judge_examples import MAX_EXAMPLE_SIZE, examples_by_rule
from reviewer.assist.judge_plan import JudgePlan, Subject
from reviewer.assist.judge_prompt import Example
from reviewer.basics.records import digest
from reviewer.basics.text import count
from reviewer.model.checking.tool_effects import with_tool_effects
from reviewer.model.verdict import Judgement
from reviewer.workspace.workspace import Workspace

if TYPE_CHECKING:
    from reviewer.agents.models.ask import Asker


class Judging(Questions[Subject]):
    noun = "output"

    def __init__(
        self, workspace: Workspace, settings: AgentSettings, subjects: Sequence[Subject], learn: bool = False
    ) -> None:
        self._workspace, self._model, self._parameters = workspace, settings.model or "", settings.parameters
        self._examples = examples_by_rule(workspace, {subject.rule.id for subject in subjects}) if learn else {}
        self.plan = JudgePlan(workspace, self._model, subjects, self._judge_of)
        super().__init__(settings, self.plan.unanswered, len(self.plan.unanswered))

    def learning(self) -> str:
        if not self._examples:
            return (
                "Nothing to learn from: no run has a verdict with a comment under these rules, "
                f"and is under {MAX_EXAMPLE_SIZE:,} characters long."
            )
        cases = count(len({example.address for examples in self._examples.values() for example in examples}), "case")
        return f"Learning from {cases} of {count(len(self._examples), 'rule')}, which `agree` leaves out of its score."

    def _examples_for(self, subject: Subject) -> list[Example]:
        """Never from the run's own case, or from the same conversation in another."""
        examples = self._examples.get(subject.rule.id, ())
        return [each for each in examples if each.wording != subject.wording and each.output != subject.run.output]

    def _judge_of(self, subject: Subject) -> str:
        # Whether it has examples, and not which: one more verdict must not make every answer out of date.
        return digest(self._model, self._parameters, judge_prompt.INSTRUCTIONS, bool(self._examples_for(subject)))

    async def _make_calls(self) -> None:
        self.plan.restore()
        await super()._make_calls()

    async def _do(self, asker: "Asker", subject: Subject) -> None:
        run = with_tool_effects(self._workspace.suite, self._workspace.run(subject.run.id))
        # One judgement serves every agent version with this output, so their prompts are left out. An imported
        # run's prompt is shown, since nothing else says what that agent was told.
        with_prompt = self._workspace.agent(run.agent).brief is None
        examples = self._examples_for(subject)
        question = judge_prompt.question(subject.rule, subject.case, run, examples, with_prompt)
        if answer := await self._ask(asker, question, judge_prompt.SCHEMA):
            suggestion = self.plan.weighed(subject, judge_prompt.suggestion(answer, run))
            if suggestion.verdict == "broken" and (answer.get("quote") or "").strip() and not suggestion.quote:
                self.dropped["quote", "the words are not in the run. The suggestion stays"] += 1
            judgement = Judgement(
                wording=subject.wording,
                output=subject.run.output,
                judge=self._judge_of(subject),
                model=self._model,
                suggestion=suggestion,
                learned_from=tuple(example.address for example in examples),
            )
            self.plan.save([judgement])
        self._advance()

    def _outcome(self) -> str:
        return self.plan.outcome()
