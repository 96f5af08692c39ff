"""The transcript with the profile beside it."""

from collections.abc import Hashable

from textual.app import ComposeResult
from textual.containers import Horizontal

from reviewer.tui.panes.conversation.conversation_view import ConversationView
from reviewer.tui.panes.conversation.profile_blocks import LOOK_HERE, profile_contents
from reviewer.tui.panes.conversation.transcript_blocks import transcript_blocks
from reviewer.tui.widgets.text_pane import END, FAULT, TextPane


class ConversationPanes(Horizontal):
    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.transcript = TextPane(id="transcript")
        self.profile = TextPane(id="profile")
        self._subject: Hashable = None
        self._stays = False

    def compose(self) -> ComposeResult:
        yield self.transcript
        yield self.profile

    def show(
        self, view: ConversationView, subject: Hashable, title: str, subtitle: str = "", visit: Hashable = 0
    ) -> None:
        """`subject` tells one conversation from another. With each new `visit`, it goes to the fault again."""
        follows = view.live and view.turn >= view.last_turn and view.spot is None
        # The panes scroll only when this changes, so a run keeps its place while a verdict or a comment redraws it.
        place = (subject, None if follows else view.turn, view.unfolded, view.literal, visit)
        anchor = FAULT if view.target is not None else view.turn
        if self._stays:
            self._stays = False
            self.transcript.stay(place, anchor)
        self.transcript.set_titles(title, subtitle)
        self.transcript.show(transcript_blocks(view), place, END if follows else anchor)
        self.profile.display = view.has_profile
        if view.has_profile:
            contents = profile_contents(view)
            self.profile.set_titles(contents.title, contents.subtitle)
            self.profile.show(contents.blocks, place, END if follows else LOOK_HERE)
        if subject != self._subject:
            self._subject = subject
            self.transcript.draw_afresh()

    def stay(self) -> None:
        """The next repaint leaves the transcript scrolled as it is."""
        self._stays = True

    def drawn_at(self, subject: Hashable) -> float | None:
        return self.transcript.drawn_at if subject == self._subject else None

    def turn_page(self, direction: int) -> bool:
        """Says whether either pane had more to show."""
        moved = [pane.turn_page(direction) for pane in (self.transcript, self.profile) if pane.display]
        return any(moved)
