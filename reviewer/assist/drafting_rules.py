"""Has a model draw single, testable rules from a prompt or a policy."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from reviewer.agents.settings import AgentSettings
from reviewer.assist import draft_prompts, passages
from reviewer.assist.asking import Questions
from reviewer.assist.drafted_rule_checks import CheckVetting, Key, Unfit
from reviewer.assist.known_tools import known_tools
from reviewer.assist.passages import alike, squeezed, words
from reviewer.basics.records import JsonObject
from reviewer.basics.text import as_json, count, one_line
from reviewer.model.suite import Rule, SuiteSettings
from reviewer.review.suite_editing import free_rule_id
from reviewer.suites.create import create_suite
from reviewer.suites.edits import edit
from reviewer.suites.suite_files import inside, is_suite, read_source, refusal, write_whole
from reviewer.workspace.workspace import Workspace

if TYPE_CHECKING:
    from reviewer.agents.models.ask import Asker

MAX_BYTES = 1_000_000
PROMPT_FILE = "prompt.md"


def read_policy(file: Path) -> str:
    if file.stat().st_size > MAX_BYTES:
        raise refusal(file, f"Rules are drafted from {MAX_BYTES // 1_000_000} MB of text at most. Split the file.")
    text = read_source(file.resolve().parent, file).text.replace("\r\n", "\n")
    if "\x00" in text or text.startswith("%PDF"):
        raise refusal(file, "This is not plain text. Save it as text or Markdown.")
    if not text.strip():
        raise refusal(file, "This file is empty. Give the agent's prompt, or the policy that it must follow.")
    return text


def ensure_suite(folder: Path, file: Path, text: str) -> bool:
    """Makes the suite if it is missing, and says whether it did.

    The text becomes the whole prompt, so that the agent under test is the real one and accepting a rule changes
    nothing that it is told.
    """
    if is_suite(folder):
        return False
    if folder.is_file():
        raise refusal(folder, "This is a file, and SUITE is a folder. The folder comes first, then the policy.")
    prompt = file.resolve() if inside(folder, file) else folder.resolve() / PROMPT_FILE
    if not prompt.exists():
        write_whole(prompt, text.encode())
    elif read_policy(prompt) != text:
        raise refusal(prompt, "This is in the way of the new suite's prompt, and was left as it is. Move it.")
    place = prompt.relative_to(folder.resolve()).as_posix()
    create_suite(folder, SuiteSettings(name=folder.resolve().name, prompt_file=place))
    return True


class RuleDrafting(Questions[str]):
    noun = "part"

    def __init__(self, workspace: Workspace, settings: AgentSettings, text: str) -> None:
        self.saved: list[Rule] = []
        self._workspace, self._policy = workspace, passages.Policy(text)
        self._quoted_before = {squeezed(rule.quote) for rule in workspace.suite.rules}
        self._tools = known_tools(workspace)
        self._vetting = CheckVetting(workspace.suite, self._tools, text)
        self.dropped_checks: list[str] = []  # a sentence for each
        parts = passages.parts(text)
        # One at a time, so that the rules are numbered in the order of the file.
        super().__init__(replace(settings, concurrency=1), parts, len(parts))

    async def _do(self, asker: "Asker", part: str, /) -> None:
        answer = await self._ask(asker, draft_prompts.rules_question(part, self._tools), draft_prompts.RULES_SCHEMA)
        if answer:
            for drafted in answer["rules"]:
                self._take(drafted)
        self._advance()

    def _take(self, drafted: JsonObject) -> None:
        self._workspace.refresh()
        texts = {key: squeezed(drafted[key]) for key in ("title", "text", "quote")}
        # A small model gives a whole section one title. With none, lists show the start of each rule's text.
        if any(other.title == texts["title"] for other in self._workspace.suite.rules):
            texts["title"] = ""
        rule_id = free_rule_id(self._workspace)
        rule = Rule(id=rule_id, kind=drafted["kind"], written_by="model", draft=True, **texts)
        if fault := self._why_to_drop(rule):
            self.dropped["rule", fault] += 1
            return
        rule = self._with_proposals(rule, drafted)
        edit.add_rule(self._workspace.folder, rule)
        self._workspace.refresh()
        self.saved.append(rule)

    def _with_proposals(self, rule: Rule, drafted: JsonObject) -> Rule:
        rule = rule.model_copy(update={"applies_to": drafted.get("applies_to", "cases")})
        for key in get_args(Key):
            for proposed in drafted.get(key, ()):
                try:
                    rule = self._vetting.with_check(rule, key, proposed)
                except Unfit as why:
                    written = one_line(as_json(proposed), 160)
                    self.dropped_checks.append(f'Rule {rule.id}: dropped {written} from "{key}". {why}')
        return rule

    def _why_to_drop(self, rule: Rule) -> str | None:
        if not rule.text:
            return "no text"
        if fault := self._policy.quote_fault(rule.quote):
            return fault
        # On a second drafting a model words the same rule differently, so a passage that was quoted before is enough.
        if rule.quote in self._quoted_before or any(_is_same_rule(rule, old) for old in self._workspace.suite.rules):
            return "too like one that the suite has"
        return None

    def _outcome(self) -> str:
        answered = self.done - len(self.failures)
        return f"Drafted {count(len(self.saved), 'rule')} from {answered:,} of {count(self.total, 'part')} of the file"


def _is_same_rule(new: Rule, old: Rule) -> bool:
    """Rules from different passages often differ in a single word, and then that word is the point."""
    same_passage = new.quote in squeezed(old.quote) or squeezed(old.quote) in new.quote
    return alike(words(new.text), words(old.text)) if same_passage else words(new.text) == words(old.text)
