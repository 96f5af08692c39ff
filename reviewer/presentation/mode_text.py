"""Sentences about failure modes."""

from reviewer.basics.text import count
from reviewer.review.grouping import Renaming


def renamed(renaming: Renaming) -> str:
    old, new, is_merge, runs = renaming
    done = f"Merged “{old}” into “{new}”" if is_merge else f"Renamed “{old}” to “{new}”"
    return f"{done}, which has {count(runs, 'run')}."
