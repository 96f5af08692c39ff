"""What the agent should have said, as a person gives it."""

from dataclasses import replace

from reviewer.basics.errors import UserError
from reviewer.review.marking import Mark
from reviewer.workspace.contents import Contents


def with_correction(contents: Contents, mark: Mark, text: str) -> Mark:
    if mark.turn is None and contents.run(mark.run.id).answers > 1:
        raise UserError(f"Run {mark.run.id} has several turns. Name the one to put right with --turn.")
    return replace(mark, turn=mark.turn or 1, correction=text)
