"""What an agent is told in a case beyond the case's own messages, which for an imported one depends on its log."""

from collections.abc import Iterator
from itertools import takewhile

from reviewer.agents.system_prompt import system_prompt
from reviewer.model.address import CaseAddress
from reviewer.model.run import Run
from reviewer.model.suite import PROMPT_ROLES, Case, Message, Rule
from reviewer.model.totals.standing import BY_CLOCK
from reviewer.workspace.workspace import Workspace


def opening_messages(workspace: Workspace, rule: Rule, case: Case) -> list[Message]:
    """The system prompt. Until the suite says what to tell the agent, an imported case keeps that of its log."""
    suite = workspace.suite
    says_nothing = suite.plain_text and not (suite.instructions or suite.prompt_file or suite.system_prompt)
    if says_nothing and (log := next(_logs(workspace, rule, case), None)):
        return list(takewhile(lambda message: message.get("role") in PROMPT_ROLES, log.messages))
    prompt = system_prompt(suite)
    return [{"role": "system", "content": prompt}] if prompt else []


def is_cut_short(workspace: Workspace, rule: Rule, case: Case) -> bool:
    """Whether the case is still as it was imported, with fewer turns than a conversation in its log."""
    return any(log.input == case.input and len(log.turns) > len(case.turns) for log in _logs(workspace, rule, case))


def _logs(workspace: Workspace, rule: Rule, case: Case) -> Iterator[Run]:
    if case.written_by == "imported":
        runs = sorted(workspace.runs_of(CaseAddress.of(rule.id, case.id)), key=BY_CLOCK)
        yield from (workspace.run(run.id) for run in runs if workspace.counting.is_imported(run))
