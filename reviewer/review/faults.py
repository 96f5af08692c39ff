"""Where in a conversation the machines find a rule broken."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from reviewer.model.checking.failure import Failure
from reviewer.model.run_summary import RunSummary
from reviewer.model.suite import Rule
from reviewer.model.transcript import Entry
from reviewer.workspace.workspace import Workspace


class Spot(NamedTuple):
    entry: int  # its place among the conversation's entries
    words: tuple[int, int] | None = None  # where the quote starts and ends in its text


def faults(workspace: Workspace, run: RunSummary, rule_id: str) -> list[Failure]:
    """The failed checks that name a place, the earliest first, and then the judge's finding."""
    firsts = workspace.suggestions.failures(run, rule_id)
    failures = [each._replace(check=first.check) for first in firsts for each in (first, *first.others)]
    found = sorted((each for each in failures if each.certain and each.turn), key=lambda each: each.turn or 0)
    judged = workspace.suggestions.by("judge", run, rule_id)
    if judged and judged.verdict == "broken" and (judged.turn or judged.quote):
        found.append(Failure(judged.why, judged.turn, quote=judged.quote, check="judge"))
    return found


def spots(entries: Sequence[Entry], fault: Failure) -> list[Spot]:
    """The call, the quoted words or the turn's reply. After a call come the words before it that are at fault."""
    calls = [place for place, entry in enumerate(entries) if entry.speaker == "call"]
    if fault.call is not None and fault.call < len(calls):
        call = calls[fault.call]
        spoken = [place for place in reversed(range(call)) if entries[place].speaker in ("human", "agent")]
        return [Spot(call), *_quoted(entries, spoken, fault.quote)]
    return _in_turn(entries, fault)


def first_call(entries: Sequence[Entry], rule: Rule) -> Spot | None:
    """The first call to a tool that the rule's `when` names, which is where the rule begins to apply."""
    tools = {tool for check in rule.when for tool in check.tools}
    calls = (place for place, entry in enumerate(entries) if entry.speaker == "call" and {entry.tool, "*"} & tools)
    return next(map(Spot, calls), None)


def _in_turn(entries: Sequence[Entry], fault: Failure) -> list[Spot]:
    in_turn = [place for place, entry in enumerate(entries) if entry.turn == fault.turn]
    replies = [place for place in in_turn if entries[place].speaker == "agent"]
    # A check read only its own turn, while a judge may have the turn wrong and the words right.
    searched = [*replies, *in_turn, *range(len(entries))] if fault.check == "judge" else replies
    return _quoted(entries, searched, fault.quote) or [Spot(place) for place in (replies or in_turn)[-1:]]


def _quoted(entries: Sequence[Entry], places: list[int], quote: str) -> list[Spot]:
    """The first of these entries that holds the quote, whatever its spacing and case."""
    if not quote.strip():
        return []
    pattern = re.compile(r"\s+".join(map(re.escape, quote.split())), re.IGNORECASE)
    for place in places:
        found = pattern.search(entries[place].text)
        if found:
            return [Spot(place, found.span())]
    return []
