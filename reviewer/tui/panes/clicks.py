"""The messages that a click in a pane posts."""

from reviewer.tui.drawing.links import LinkClicked
from reviewer.tui.state.cursor import Cursor


class PlaceClicked(LinkClicked[Cursor]):
    """A click on a rule, a case or a run."""


class TurnClicked(LinkClicked[int]):
    """A click on a turn of the conversation."""


class RuleClicked(LinkClicked[str]):
    """A click on one of the rules beside a run."""


class FoldClicked(LinkClicked[int]):
    """A click on a call, or on other text that folds. The target is its place among the entries."""
