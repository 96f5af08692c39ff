"""Sentences about notes and failure modes."""

from reviewer.basics.text import count
from reviewer.model.notes import Note
from reviewer.review.grouping import Renaming


def renamed(renaming: Renaming) -> str:
    old, new, is_merge, runs = renaming
    done = f"Merged “{old}” into “{new}”" if is_merge else f"Renamed “{old}” to “{new}”"
    return f"{done}, which has {count(runs, 'run')}."


def note_line(note: Note) -> str:
    """Such as "ann, turn 3: Gave a refund unasked"."""
    return f"{note.reviewer}, turn {note.turn}: {note.text}" if note.turn else f"{note.reviewer}: {note.text}"
