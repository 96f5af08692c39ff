"""Has a model write cases for a rule, one a call."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from reviewer.agents.failures import Invalid
from reviewer.agents.settings import AgentSettings
from reviewer.assist import draft_prompts, judge_prompt
from reviewer.assist.asking import Questions
from reviewer.assist.passages import alike, squeezed, words
from reviewer.basics.errors import UserError
from reviewer.basics.records import JsonObject
from reviewer.basics.text import count
from reviewer.model.address import CaseAddress
from reviewer.model.checking.values import steps
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Case, Check, Difficulty, Rule, Suite
from reviewer.model.totals import evidence
from reviewer.suites.edits import edit
from reviewer.suites.validation.mistakes import RuleChecker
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
        self._like = _broken_run(workspace, like) if like else ""
        super().__init__(settings, rule_ids, len(rule_ids) * number)

    async def _do(self, asker: "Asker", job: str) -> None:
        # A rule's cases are written in turn, so that the model sees those that it must not repeat.
        for _ in range(self._number):
            for _ in range(TRIES):
                if not await self._worth_another_try(asker, job):
                    break
            self._advance()

    async def _worth_another_try(self, asker: "Asker", rule_id: str) -> bool:
        if (rule := self._rule(rule_id)) is None:
            return False
        had = Counter(case.difficulty for case in rule.cases)
        difficulty: Difficulty = "hard" if self._like else min(_DIFFICULTIES, key=had.__getitem__)
        question = draft_prompts.case_question(self._workspace.suite, rule, difficulty, rule.cases, self._like)
        answer = await self._ask(asker, question, draft_prompts.CASE_SCHEMA)
        if answer is None or (rule := self._rule(rule_id)) is None:
            return False
        case = Case(
            id=edit.free_case_id(rule, difficulty),
            difficulty=difficulty,
            written_by="model",
            draft=True,
            situation=squeezed(answer["situation"]),
            turns=list(dict.fromkeys(turn.strip() for turn in answer["turns"] if turn.strip())),
            expect=squeezed(answer["expect"]),
            route=answer["route"],
        )
        if fault := _fault(case, rule):
            self.dropped["case", fault] += 1
            return True
        self._save(rule, case, answer["checks"])
        return False

    def _save(self, rule: Rule, case: Case, drafted: list[JsonObject]) -> None:
        checks: list[Check] = []
        for check in (_check(self._workspace.suite, rule, case, each) for each in drafted):
            if check is None:
                self.dropped["check", "not valid for this suite's replies, profile and tools"] += 1
            elif check not in checks:
                checks.append(check)
        case = case.model_copy(update={"checks": checks})
        edit.add_cases(self._workspace.folder, rule.id, [case])
        self._workspace.refresh()
        self.saved.append((rule.id, case))

    def _rule(self, rule_id: str) -> Rule | None:
        """As it now stands. A person may edit or reject it while a call is out."""
        self._workspace.refresh()
        return next((rule for rule in self._workspace.suite.rules if rule.id == rule_id), None)

    def _outcome(self) -> str:
        return f"Drafted {len(self.saved):,} of {count(self.total, 'case')}"


def cases_wanted(workspace: Workspace, rule: Rule) -> tuple[int, str] | None:
    """How many more cases the next evidence level needs, beyond all that the rule has or has in draft. And its name."""
    cases = next((whole.cases for whole in workspace.suite.rules if whole.id == rule.id), rule.cases)
    return evidence.next_level(sum(workspace.flag(CaseAddress.of(rule.id, case.id)) is None for case in cases))


def still_wanted(workspace: Workspace, rule_ids: Sequence[str]) -> list[str]:
    """A sentence for each set of rules that are equally far from the next evidence level."""
    rules: dict[tuple[int, str], list[str]] = {}
    for rule in workspace.suite.rules:
        if rule.id in rule_ids and (step := cases_wanted(workspace, rule)):
            rules.setdefault(step, []).append(rule.id)
    return [
        f"{'Rule' if len(ids) == 1 else 'Each of rules'} {', '.join(ids)} needs {count(more, 'more case')} "
        f"to reach {level.capitalize()}, once all its cases are accepted, run and reviewed."
        for (more, level), ids in rules.items()
    ]


def _broken_run(workspace: Workspace, run: RunSummary) -> str:
    if run.address not in workspace.cases:
        raise UserError(f"Case {run.address} is no longer in the suite.")
    text = judge_prompt.evidence(workspace.cases[run.address][1], workspace.run(run.id))
    comments = [e.comment for e in workspace.standing(run).opinions.values() if e.verdict == "broken" and e.comment]
    return "\n".join([text, *(f"A reviewer said: {judge_prompt.as_data(comment)}" for comment in comments)])


def _fault(case: Case, rule: Rule) -> str | None:
    if not case.turns or not case.expect:
        return "no message or no expectation"
    said = words(" ".join(case.turns))
    if any(alike(said, words(" ".join(other.turns))) for other in rule.cases):
        return "too like one that the rule has"
    given = (rule.text, *draft_prompts.EXAMPLE["turns"])
    if any(alike(words(turn), words(text)) for turn in case.turns for text in given):
        return "the model copied the rule or its example as the human's words"
    return None


def _check(suite: Suite, rule: Rule, case: Case, drafted: JsonObject) -> Check | None:
    """None for a check that the suite would refuse, or that no good answer could be expected to pass."""
    path, operator, value = drafted["path"].strip(), drafted["operator"], drafted["value"]
    if operator == "called":
        return Check(called=value) if value in [tool.name for tool in suite.tools] else None
    if operator == "empty" and not isinstance(value, bool):
        return None
    value = value.strip() if isinstance(value, str) else value
    words_in_reply = path == "reply" and operator in ("has", "lacks") and not isinstance(value, bool)
    if not (words_in_reply or path.startswith("profile.")):
        return None
    check = Check.model_validate({"path": path, operator: value})
    alone = rule.model_copy(update={"cases": [case.model_copy(update={"checks": [check]})]})
    if any(RuleChecker(suite).mistakes(alone)) or (operator in ("is", "is_not") and not _fits(suite, path, value)):
        return None
    return check


def _fits(suite: Suite, path: str, value: Any) -> bool:
    """Whether the profile's schema allows this value in one of its own fields. Deeper ones are let through."""
    from reviewer.agents.answers.schema_checker import SchemaChecker

    _, field, *deeper = steps(path)
    schema = {key: part for key, part in (suite.profile_schema or {}).items() if key != "required"}
    try:
        return bool(deeper) or SchemaChecker(schema, "profile").checked({field: value}) is not None
    except Invalid:
        return False
