"""What a click on a piece of text means. Each kind of link is a message, which a screen handles with `@on`."""

from collections.abc import Callable, Hashable
from typing import Any, Generic, NamedTuple, TypeVar

from textual.message import Message

Target = TypeVar("Target", bound=Hashable)


class Link(NamedTuple):
    message_type: Callable[[Any], Message]
    target: Hashable

    def message(self) -> Message:
        return self.message_type(self.target)


class LinkClicked(Message, Generic[Target]):
    def __init__(self, target: Target) -> None:
        super().__init__()
        self.target = target

    @classmethod
    def link(cls, target: Target) -> Link:
        """A link that posts this message when it is clicked."""
        return Link(cls, target)


class KeyClicked(LinkClicked[str]):
    """A click that stands for a key. The target is the key as a person reads it, such as y, Esc or Ctrl+S."""

    @property
    def key(self) -> str:
        """Textual's name for it."""
        if self.target == "Esc":
            return "escape"
        return self.target if len(self.target) == 1 else self.target.lower()
