"""The filter's `tag:` term. A name may hold spaces and commas, and needs no quotes."""

import re

from reviewer.model.mode_names import name_key
from reviewer.model.run_summary import RunSummary
from reviewer.review.grouping import find_mode
from reviewer.workspace.workspace import Workspace

_ANY, _NONE = " any", " none"  # no name starts with a space
_KEYWORDS = {"any": _ANY, "none": _NONE}  # a failure mode of such a name takes quotes
_TERM = re.compile(r'"[^"]*"|(?<!\S)(tag:)\s*', re.IGNORECASE)  # a phrase in quotes holds no term
_LONGEST = 200  # characters in which to look for the end of a name


def take_tags(workspace: Workspace, typed: str, blind: bool) -> tuple[set[str], str]:
    """The failure modes that are asked for, and the rest of what was typed."""
    names: set[str] = set()
    by = workspace.reviewer if blind else None
    while term := next((found for found in _TERM.finditer(typed) if found[1]), None):
        rest = "," + typed[term.end() :]
        while rest.startswith(","):
            name, rest = _first_name(workspace, rest[1:].lstrip(), by)
            names.add(name)
        typed = f"{typed[: term.start()]} {rest}"
    return names, typed


def tag_term(name: str) -> str:
    return f'tag:"{name}"' if name.lower() in _KEYWORDS else f"tag:{name}"


def _first_name(workspace: Workspace, text: str, by: str | None) -> tuple[str, str]:
    """The longest start of the text that names a failure mode, and what follows it."""
    known = {name_key(mode.name) for mode in workspace.failure_modes(by).ranked}
    ends = [found.start() for found in re.finditer(r"[\s,]|$", text[:_LONGEST])]
    for end in reversed(ends):
        name = workspace.mode_names.today(text[:end])
        if name_key(name) in known and text[:end].lower() not in _KEYWORDS:
            return name, text[end:]
    if quoted := re.match(r'"([^"]*)"', text):
        return find_mode(workspace, quoted[1], by).name, text[quoted.end() :]
    word, rest = text[: ends[0]], text[ends[0] :]
    return _KEYWORDS.get(word.lower()) or find_mode(workspace, word, by).name, rest


def has_tag(workspace: Workspace, run: RunSummary, wanted: set[str], blind: bool) -> bool:
    modes = workspace.notes(run, workspace.reviewer if blind else None).modes
    if (_ANY if modes else _NONE) in wanted:
        return True
    # One may have been renamed since the filter was set.
    return any(workspace.mode_names.today(name) in modes for name in wanted - {_ANY, _NONE})
