"""What an agent is told in a case beyond the case's own messages, which for an imported one depends on its log."""

from collections.abc import Iterator
from itertools import takewhile

from reviewer.agents.system_prompt import system_prompt
from reviewer.model.address import CaseAddress
from reviewer.model.run import Run
from reviewer.model.suite import PROMPT_ROLES, Message
from reviewer.model.totals.standing import BY_CLOCK
from reviewer.workspace.contents import Contents


def opening_messages(contents: Contents, address: CaseAddress) -> list[Message]:
    """The system prompt. Until the suite says what to tell the agent, an imported case keeps that of its log."""
    from_log = prompt_from_log(contents, address) if contents.suite.leaves_prompt_to_logs else None
    if from_log is not None:
        return from_log
    prompt = system_prompt(contents.suite)
    return [{"role": "system", "content": prompt}] if prompt else []


def prompt_from_log(contents: Contents, address: CaseAddress) -> list[Message] | None:
    """None if the case comes from no log."""
    pin = contents.cases[address][1].pinned if address in contents.cases else None
    if pin and pin.system_prompt is not None:
        return [{"role": "system", "content": text} for text in pin.system_prompt]
    log = next(_logs(contents, address), None)
    return None if log is None else leading_prompts(log.messages)


def leading_prompts(messages: list[Message]) -> list[Message]:
    return list(takewhile(lambda message: message.get("role") in PROMPT_ROLES, messages))


def is_cut_short(contents: Contents, address: CaseAddress) -> bool:
    """Whether the case is still as it was imported, with fewer turns than a conversation in its log."""
    _, case = contents.cases[address]
    return any(log.input == case.input and len(log.turns) > len(case.turns) for log in _logs(contents, address))


def _logs(contents: Contents, address: CaseAddress) -> Iterator[Run]:
    if address in contents.cases and contents.cases[address][1].written_by == "imported":
        runs = sorted(contents.runs_of(address), key=BY_CLOCK)
        yield from (contents.run(run.id) for run in runs if contents.counting.is_imported(run))
