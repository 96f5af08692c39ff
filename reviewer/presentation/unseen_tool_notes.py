"""Warnings about the tools and arguments that checks name, and that no run knows of."""

from reviewer.analysis.unseen_tools import UnseenName
from reviewer.basics.text import count, one_line

_MOST_NAMED = 10


def unseen_tool_notes(names: list[UnseenName]) -> list[str]:
    unseen = sorted(names, key=lambda each: each.likely is None)
    notes = [f"Rule {each.name.rule_id} {unseen_name(each)}" for each in unseen[:_MOST_NAMED]]
    if len(unseen) > _MOST_NAMED:
        notes.append(f"Checks use {count(len(unseen) - _MOST_NAMED, 'more name')} that no run has.")
    return notes


def unseen_name(unseen: UnseenName) -> str:
    _, tools, argument = unseen.name
    if argument is None:
        what = f'the tool "{one_line(tools[0], 70)}", which no run calls or was offered'
    else:
        owner = "any tool" if "*" in tools else one_line(" or ".join(tools), 100)
        what = f'the argument "{one_line(argument, 70)}", which no run gives to {owner}'
    advice = f'Did you mean "{one_line(unseen.likely, 70)}"?' if unseen.likely else "Make sure of the spelling."
    return f"checks {what}. {advice}"
