"""Has a model suggest kept or broken, once for each distinct output."""

from collections.abc import Callable, Sequence
from itertools import chain, zip_longest
from typing import TYPE_CHECKING, NamedTuple

from reviewer.agents.settings import AgentSettings
from reviewer.assist import judge_prompt
from reviewer.assist.asking import Questions
from reviewer.assist.judge_prompt import Example
from reviewer.basics.records import digest
from reviewer.basics.text import count
from reviewer.model.address import CaseAddress
from reviewer.model.checking.tool_effects import with_tool_effects
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Case, Rule
from reviewer.model.verdict import Judgement
from reviewer.model.verdict_identity import Wording
from reviewer.workspace.workspace import Workspace

if TYPE_CHECKING:
    from reviewer.agents.models.ask import Asker

MAX_EXAMPLES = 4
MAX_EXAMPLE_SIZE = 4000  # characters. A longer one is passed over, since cutting it could cut out the fault


class _Job(NamedTuple):
    rule: Rule
    case: Case
    run: RunSummary
    wording: str
    judge: str
    examples: list[Example]


class Judging(Questions[_Job]):
    noun = "output"

    def __init__(
        self, workspace: Workspace, settings: AgentSettings, cases: Sequence[CaseAddress], learn: bool = False
    ) -> None:
        self._workspace, self._model = workspace, settings.model or ""
        self.runs = 0
        self.verdicts: list[str] = []
        rules = {address.rule: workspace.rules[address.rule] for address in cases} if learn else {}
        self.examples = {rule_id: found for rule_id, rule in rules.items() if (found := _examples(workspace, rule))}
        jobs: dict[tuple[str, str], _Job] = {}
        for address in cases:
            rule, case = workspace.cases[address]
            result, wording = workspace.totals.of_case(address), Wording.of(rule, case).id
            examples = [example for example in self.examples.get(rule.id, ()) if example.wording != wording]
            # Whether it has examples, and not which: one more verdict must not make every answer out of date.
            judge = digest(self._model, settings.parameters, judge_prompt.INSTRUCTIONS, bool(examples))
            for run in () if result.flag else result.runs:
                self.runs += 1
                jobs.setdefault((wording, run.output), _Job(rule, case, run, wording, judge, examples))
        unanswered, self._overlaid = [], []
        for key, job in jobs.items():
            known = workspace.store.judgements.of(*key)
            own = next((judgement for judgement in known if judgement.judge == job.judge), None)
            if own is None:
                unanswered.append(job)
            elif own is not known[0]:
                self._overlaid.append(own)
        self.known = len(jobs) - len(unanswered)
        super().__init__(settings, unanswered, len(unanswered))

    def plan(self) -> str:
        if not self.runs:
            return "Nothing to judge: these cases have no runs, or are flagged as wrong."
        if not self.total:
            return f"Nothing to judge: {self._model} has already answered for {count(self.runs, 'run')}."
        return (
            f"{count(self.total, 'call')} to {self._model}, for {count(self.runs, 'run')} with "
            f"{count(self.total + self.known, 'distinct output')}"
            + (f", {self.known:,} judged before." if self.known else ".")
        )

    def learning(self) -> str:
        if not self.examples:
            return "Nothing to learn from: no run of these rules has a kept or broken verdict with a comment."
        cases = count(sum(map(len, self.examples.values())), "case")
        return f"Learning from {cases} of {count(len(self.examples), 'rule')}, which `agree` leaves out of its score."

    async def run(self, on_progress: Callable[[], None] = lambda: None) -> None:
        # The newest judge is the one shown. Where another has spoken since, this one's answers are stored again.
        self._workspace.add_judgements(self._overlaid)
        await super().run(on_progress)

    async def _do(self, asker: "Asker", job: _Job) -> None:
        run = with_tool_effects(self._workspace.suite, self._workspace.run(job.run.id))
        # A suite's own prompt differs between versions that share an answer. An imported one is all there is to go by.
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
        said = f": {self.verdicts.count('kept'):,} suggested kept, {self.verdicts.count('broken'):,} broken"
        return f"Judged {len(self.verdicts):,} of {count(self.total, self.noun)}{said if self.verdicts else ''}"


def _examples(workspace: Workspace, rule: Rule) -> list[Example]:
    """The oldest commented verdicts, broken and kept in turn, one a case. So the choice seldom changes."""
    found = []
    for case in rule.cases:
        for run in (
            ()
            if workspace.flag(CaseAddress.of(rule.id, case.id))
            else workspace.runs_of(CaseAddress.of(rule.id, case.id))
        ):
            standing = workspace.standing(run)
            for event in (*standing.opinions.values(), standing.settlement):
                if event and event.comment.strip() and event.verdict == standing.verdict != "unsure":
                    found.append((event, case, run))
    found.sort(key=lambda item: (item[0].clock, item[0].id))
    by_verdict = ([item for item in found if item[0].verdict == word] for word in ("broken", "kept"))
    chosen: dict[str, Example] = {}
    for event, case, run in filter(None, chain.from_iterable(zip_longest(*by_verdict))):
        if len(chosen) < MAX_EXAMPLES and case.id not in chosen:
            text = judge_prompt.example_text(case, workspace.run(run.id), str(event.verdict), event.comment)
            if len(text) <= MAX_EXAMPLE_SIZE:
                chosen[case.id] = Example(run.address, event.wording, text)
    return list(chosen.values())
