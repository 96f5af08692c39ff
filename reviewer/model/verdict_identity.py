"""What a verdict is about: the wording that a run was judged against, and the output that was judged.

A verdict stores a hash of each, and counts only while both are as they were. Users' files hold these hashes, so no
recipe here may change. tests/pinned/test_hashes.py holds them still.
"""

from dataclasses import dataclass
from typing import NamedTuple

from reviewer.basics.records import digest
from reviewer.model.run import Run
from reviewer.model.suite import Case, Rule
from reviewer.model.transcript import Entry, entries


@dataclass(frozen=True, slots=True)
class Wording:
    """Titles, situations and checks are no part of it, so they can change freely."""

    kind: str
    text: str
    input: str  # Case.input: the earlier messages, the human's turns and the tools' results
    expect: str = ""
    route: str = ""

    @classmethod
    def of(cls, rule: Rule, case: Case) -> "Wording":
        return cls(rule.kind, rule.text, case.input, case.expect, case.route)

    @classmethod
    def of_other_rule(cls, rule: Rule, case: Case) -> "Wording":
        """For a run judged under a rule that its case was not written for, where no expectation applies."""
        return cls(rule.kind, rule.text, case.input)

    @property
    def id(self) -> str:
        # Wrapping a line differently is no rewording.
        return digest(self.kind, " ".join(self.text.split()), self.input, " ".join(self.expect.split()), self.route)


class RunHashes(NamedTuple):
    """The system prompt, the reasoning and the confidence are in neither."""

    behaviour: str  # the same for two runs that differ at most in the words of their replies
    output: str  # the same for two runs that said and did exactly the same


def run_hashes(run: Run) -> RunHashes:
    done = [(turn.profile, turn.route, [(call.name, call.arguments) for call in turn.tool_calls]) for turn in run.turns]
    replies, around = [], []
    for entry in entries(run.messages, run.turns):
        if entry.speaker == "agent":
            replies.append(_hashed_parts(entry))
        elif entry.speaker in ("human", "result") or _is_unfinished_call(entry, run):
            around.append(_hashed_parts(entry))
    behaviour = digest(run.status, done, around)
    return RunHashes(behaviour, digest(behaviour, replies))


def _is_unfinished_call(entry: Entry, run: Run) -> bool:
    """A finished turn's calls are hashed as parsed values, so that the spacing of their JSON makes no difference."""
    return entry.speaker == "call" and entry.turn > len(run.turns)


def _hashed_parts(entry: Entry) -> tuple[str, str, int, str]:
    return entry.speaker, entry.text, entry.turn, entry.tool
