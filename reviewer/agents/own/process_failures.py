"""The words for what goes wrong in a Python agent's process."""

import signal
from contextlib import suppress
from typing import Any

from reviewer.agents.answers.json_text import mend
from reviewer.agents.host.agent_loading import Raised
from reviewer.agents.own.own_answer import not_understood
from reviewer.agents.own.python_module import cannot_load, exception_in_words
from reviewer.basics.text import one_line

_KINDS = "a function, or an agent of the OpenAI Agents SDK, LangGraph or Pydantic AI"


def load_failure(spec: str, python: str, kind: str, value: Any, last_printed: str) -> tuple[str, bool]:
    """The message, and whether another interpreter might do better."""
    module, _, name = spec.rpartition(":")
    if kind == "raised":
        raised = Raised(*value)
        return cannot_load(module, raised, _other_python(python)), raised.is_failed_import
    if kind == "ended" and value is None:
        said = f" {one_line(last_printed, 200)}" if last_printed else ""
        return f"{python} could not run the agent.{said} Name another Python with --python.", True
    if kind == "ended":
        return f"Cannot load {module}: its process {_ending(value)}.", False
    if kind == "stalled":
        return f"{module} was still loading after {value:g} s. Allow longer with --timeout.", False
    if kind == "no such name":
        return f"{module} has no function named {name}, and no agent of that name.", False
    if kind == "not an agent":
        return f"{name} in {module} is of type {value}. --agent-python takes {_KINDS}.", False
    return f"Cannot run {spec}. {value}", False


def answer_failure(python: str, kind: str, value: Any) -> str:
    if kind in ("raised", "exited"):
        raised = Raised(*value)
        advice = f" {_other_python(python)}" if raised.is_failed_import else ""
        return f"The agent raised {exception_in_words(raised)}{advice}"
    if kind == "ended":
        return f"The agent's process {_ending(value)} before it had answered."
    return not_understood(value) if kind == "not json" else one_line(mend(value), 400)


def loaded_by_ours(usual: str) -> str:
    return f"{usual} cannot load the agent, so it runs under reviewer's own Python. Choose one with --python."


def one_at_a_time(error: Exception) -> str:
    return f"Fewer runs went at once, since the agent could not be loaded in one more process. {error}"


def memory_not_shared(variable: str) -> str:
    return (
        f"The agent changes its variable `{one_line(variable, 60)}`, and runs that went at once each had their "
        "own copy. If all runs must share it, run again with --fresh --concurrency 1."
    )


def _other_python(python: str) -> str:
    return f"It ran under {python}. If its packages are in another Python, name that with --python."


def _ending(status: int | None) -> str:
    if status is None:
        return "ended"
    with suppress(ValueError):
        return f"was ended by {signal.Signals(-status).name}"
    return f"ended with exit status {status}"
