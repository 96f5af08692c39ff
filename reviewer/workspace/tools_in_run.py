"""The tools that a stored run shows, for a suite that declares none."""

from collections.abc import Iterator
from typing import Any

from reviewer.model.checking.conversation_facts import ConversationFacts
from reviewer.workspace.contents import Contents


def tools_in_run(contents: Contents, run_id: str) -> Iterator[tuple[str, list[str]]]:
    """Each tool that was offered and each call that was made, with the names of its arguments."""
    run = contents.run(run_id)
    for offered in run.details.get("tools") or contents.agent(run.agent).tools:
        match offered:
            case {"function": {"name": str(name), "parameters": {"properties": arguments}}}:
                yield name, _names(arguments)
            case {"function": {"name": str(name)}}:
                yield name, []
    for call in ConversationFacts(contents.suite, run).all_calls:
        yield call.name, _names(call.arguments)


def _names(arguments: Any) -> list[str]:
    return list(arguments) if isinstance(arguments, dict) else []
