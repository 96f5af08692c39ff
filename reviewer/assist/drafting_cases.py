"""Has a model write cases for a rule, one a call."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from reviewer.agents.settings import AgentSettings
from reviewer.assist import draft_prompts, judge_prompt
from reviewer.assist.asking import Questions
from reviewer.assist.drafted_checks import usable_check
from reviewer.assist.passages import alike, squeezed, words
from reviewer.basics.errors import UserError
from reviewer.basics.records import JsonObject
from reviewer.basics.text import count
from reviewer.model.address import CaseAddress
from reviewer.model.check import Check
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Case, Difficulty, Rule
from reviewer.model.totals import evidence
from reviewer.suites.edits import edit
from reviewer.workspace.contents import Contents
from reviewer.workspace.lookup import find_rule
from reviewer.workspace.workspace import Workspace

if TYPE_CHECKING:
    from reviewer.agents.models.ask import Asker

TRIES = 2  # for each case, if the first is a duplicate or is empty
_DIFFICULTIES: tuple[Difficulty, ...] = ("easy", "medium", "hard")


class CaseDrafting(Questions[str]):
    """`number` cases for each rule, which may itself be a draft. `like` is a broken run of the rule to draw on."""

    noun = "case"

    def __init__(
        self,
        workspace: Workspace,
        settings: AgentSettings,
        rule_ids: Sequence[str],
        number: int,
        like: RunSummary | None = None,
    ) -> None:
        self.saved: list[tuple[str, Case]] = []  # with the rule's id
        self._workspace, self._number = workspace, number
        self._broken_run = _broken_run_text(workspace, like, rule_ids[0]) if like else ""
        super().__init__(settings, rule_ids, len(rule_ids) * number)

    async def _do(self, asker: "Asker", rule_id: str, /) -> None:
        # A rule's cases are written in turn, so that the model sees those that it must not repeat.
        for _ in range(self._number):
            await self._draft_one(asker, rule_id)
            self._advance()

    async def _draft_one(self, asker: "Asker", rule_id: str) -> None:
        for _ in range(TRIES):
            rule = self._current_rule(rule_id)
            if rule is None:
                return
            difficulty: Difficulty = "hard" if self._broken_run else _rarest_difficulty(rule)
            question = draft_prompts.case_question(self._workspace.suite, rule, difficulty, self._broken_run)
            answer = await self._ask(asker, question, draft_prompts.CASE_SCHEMA)
            rule = self._current_rule(rule_id)  # a person may have edited or rejected it while the call was out
            if answer is None or rule is None:
                return
            case = _as_case(answer, rule, difficulty)
            fault = _why_to_drop(case, rule)
            if fault is None:
                self._save(rule, case, answer["checks"])
                return
            self.dropped["case", fault] += 1

    def _save(self, rule: Rule, case: Case, drafted_checks: list[JsonObject]) -> None:
        checks: list[Check] = []
        for drafted in drafted_checks:
            check = usable_check(self._workspace.suite, drafted)
            if check is None:
                self.dropped["check", "not valid for this suite's replies, profile and tools"] += 1
            elif check not in checks:
                checks.append(check)
        case = case.model_copy(update={"checks": checks})
        edit.add_cases(self._workspace.folder, rule.id, [case])
        self._workspace.refresh()
        self.saved.append((rule.id, case))

    def _current_rule(self, rule_id: str) -> Rule | None:
        self._workspace.refresh()
        return next((rule for rule in self._workspace.suite.rules if rule.id == rule_id), None)

    def _outcome(self) -> str:
        return f"Drafted {len(self.saved):,} of {count(self.total, 'case')}"


def cases_wanted(contents: Contents, rule: Rule) -> tuple[int, str] | None:
    """How many more cases the next evidence level needs, beyond all that the rule has or has in draft. And its name."""
    cases = next((whole.cases for whole in contents.suite.rules if whole.id == rule.id), rule.cases)
    return evidence.next_level(sum(contents.flag(CaseAddress.of(rule.id, case.id)) is None for case in cases))


def still_wanted(contents: Contents, rule_ids: Sequence[str]) -> list[str]:
    """A sentence for each set of rules that are equally far from the next evidence level."""
    rules: dict[tuple[int, str], list[str]] = {}
    for rule in contents.suite.rules:
        if rule.id in rule_ids and (step := cases_wanted(contents, rule)):
            rules.setdefault(step, []).append(rule.id)
    return [
        f"{'Rule' if len(ids) == 1 else 'Each of rules'} {', '.join(ids)} needs {count(more, 'more case')} "
        f"to reach {level.capitalize()}, once all its cases are accepted, run and reviewed."
        for (more, level), ids in rules.items()
    ]


def _broken_run_text(contents: Contents, run: RunSummary, rule_id: str) -> str:
    if run.address not in contents.cases:
        raise UserError(f"Case {run.address} is no longer in the suite.")
    _, case = contents.cases[run.address]
    text = judge_prompt.evidence(find_rule(contents, rule_id), case, contents.run(run.id))
    opinions = contents.standing(run, rule_id).opinions.values()
    comments = [opinion.comment for opinion in opinions if opinion.verdict == "broken" and opinion.comment]
    return "\n".join([text, *(f"A reviewer said: {judge_prompt.as_data(comment)}" for comment in comments)])


def _rarest_difficulty(rule: Rule) -> Difficulty:
    cases = Counter(case.difficulty for case in rule.cases)
    return min(_DIFFICULTIES, key=lambda difficulty: cases[difficulty])


def _as_case(answer: JsonObject, rule: Rule, difficulty: Difficulty) -> Case:
    """Without its checks."""
    return Case(
        id=edit.free_case_id(rule, difficulty),
        difficulty=difficulty,
        written_by="model",
        draft=True,
        situation=squeezed(answer["situation"]),
        turns=list(dict.fromkeys(turn.strip() for turn in answer["turns"] if turn.strip())),
        expect=squeezed(answer["expect"]),
        route=answer["route"],
    )


def _why_to_drop(case: Case, rule: Rule) -> str | None:
    if not case.turns or not case.expect:
        return "no message or no expectation"
    human_words = words(" ".join(case.turns))
    if any(alike(human_words, words(" ".join(other.turns))) for other in rule.cases):
        return "too like one that the rule has"
    given = (rule.text, *draft_prompts.EXAMPLE["turns"])
    if any(alike(words(turn), words(text)) for turn in case.turns for text in given):
        return "the model copied the rule or its example as the human's words"
    return None
