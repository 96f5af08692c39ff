"""What a person should know of a case that they pin."""

from collections.abc import Iterator

from reviewer.basics.text import count
from reviewer.model.suite import Case
from reviewer.running.pinning import Pinned


def what_it_holds(case: Case) -> str:
    parts = [count(len(case.context), "earlier message")]
    if case.pinned and case.pinned.tools:
        parts.append(count(len(case.pinned.tools), "tool"))
    if case.pinned and case.pinned.calls:
        parts.append(count(len(case.pinned.calls), "recorded result"))
    return ", ".join(parts)


def pin_cautions(pinned: Pinned) -> Iterator[str]:
    if pinned.guessed_tools:
        yield "The run lists no tools, so they were worked out from this agent's calls, and have no descriptions."
    if pinned.lost_tools:
        yield f"{count(pinned.lost_tools, 'tool')} of the run cannot be offered again, such as a provider's own search."
    if pinned.loses_attachment:
        yield "The human's message holds an attachment, and the case has only a placeholder for it."
    if pinned.prompt_is_replaced:
        yield "The suite says what to tell the agent, so the log's own system prompt is not sent."
