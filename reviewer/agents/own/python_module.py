"""What --agent-python and --judge-python share: the module that they name, and the words for its faults."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from reviewer.agents.answers.json_text import mend
from reviewer.agents.host.agent_loading import Raised, file_of
from reviewer.agents.transport.server_address import hide, keys_in_environment
from reviewer.basics.errors import UserError
from reviewer.basics.text import one_line


class Role(NamedTuple):
    """What the function is for, in the words of the messages about it."""

    flag: str
    examples: str


AGENT = Role("--agent-python", "my_agent:answer or agents/mine.py:answer")
JUDGE = Role("--judge-python", "my_judge:judge or judges/mine.py:judge")


def source_of(spec: str, role: Role = AGENT) -> str | None:
    """A hash of the module's file, found without running any of it. Raises UserError for a `spec` that is none."""
    module, _, name = spec.rpartition(":")
    if not module or not name:
        raise UserError(f"{role.flag} takes MODULE:FUNCTION, such as {role.examples}.")
    path = file_of(module)
    if path and path.is_file():
        return _hash_of(path)
    if module.endswith(".py"):
        raise UserError(f"There is no file {module}, which {role.flag} names.")
    return None


def _hash_of(path: Path) -> str:
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def cannot_load(module: str, raised: Raised, if_packages_are_missing: str) -> str:
    message = f"Cannot load {module}: {exception_in_words(raised)}"
    if not raised.is_failed_import:
        return message
    if "relative import" in raised.text:
        return f"{message} Name it as a module of its package, such as my_package.agent:answer."
    return f"{message} {if_packages_are_missing}"


def exception_in_words(raised: Raised) -> str:
    place = f" ({mend(raised.place)})" if raised.place else ""
    keys = keys_in_environment() + keys_in_environment(raised.environment)
    words = one_line(mend(hide(raised.text, keys)), 300).rstrip(".")
    return f"{raised.kind}: {words}{place}." if words else f"{raised.kind}{place}."
