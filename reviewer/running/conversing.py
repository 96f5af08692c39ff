"""Takes an agent through one whole conversation, whoever supplies the human's words."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import TYPE_CHECKING

from reviewer.agents.failures import Invalid, NoAnswer
from reviewer.model.live_run import LiveRun
from reviewer.model.run import Run, Status
from reviewer.model.suite import Case

if TYPE_CHECKING:
    from reviewer.agents.conversation import Agent, Tally

Lines = AsyncGenerator[str, None]  # what the human says. Each line is asked for once the one before is answered


async def converse(agent: "Agent", version: str, live: LiveRun, case: Case, lines: Lines, tally: "Tally") -> Run:
    """Raises Fatal if no call can succeed."""
    try:
        async with aclosing(lines):
            async for text in lines:
                await agent.take_turn(live, case, text, tally)
    except Invalid as cause:
        return as_run(version, live, case, tally, "invalid", str(cause))
    except NoAnswer as cause:
        return as_run(version, live, case, tally, "failed", str(cause))
    finally:
        agent.end(live)
    return as_run(version, live, case, tally, "complete")


def as_run(version: str, live: LiveRun, case: Case, tally: "Tally", status: Status, error: str | None = None) -> Run:
    return Run(
        id=live.conversation,
        rule=live.rule,
        case=live.case,
        input=case.input,
        agent=version,
        repeat=live.repeat,
        status=status,
        error=error,
        messages=live.messages,
        turns=live.turns,
        usage=tally.usage(),
        details=tally.details | live.details,
    )
