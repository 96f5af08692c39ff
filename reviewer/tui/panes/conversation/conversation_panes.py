"""The transcript with the profile beside it."""

from collections.abc import Hashable

from textual.app import ComposeResult
from textual.containers import Horizontal

from reviewer.tui.panes.conversation.conversation_view import ConversationView
from reviewer.tui.panes.conversation.profile_blocks import CHANGE, profile_pane
from reviewer.tui.panes.conversation.transcript_blocks import transcript_blocks
from reviewer.tui.widgets.text_pane import END, TextPane


class Conversation(Horizontal):
    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.transcript = TextPane(id="transcript")
        self.profile = TextPane(id="profile")
        self._subject: Hashable = None

    def compose(self) -> ComposeResult:
        yield self.transcript
        yield self.profile

    def show(self, scene: ConversationView, subject: Hashable, title: str, subtitle: str = "") -> None:
        follows = scene.live and scene.turn >= scene.last_turn
        # A finished run keeps its place while a verdict or a comment redraws it.
        view = (subject, None if follows else scene.turn, scene.unfolded)
        self.transcript.set_titles(title, subtitle)
        self.transcript.show(transcript_blocks(scene), view, END if follows else scene.turn)
        self.profile.display = scene.has_profile or scene.has_tools
        top, bottom, blocks = profile_pane(scene)
        self.profile.set_titles(top, bottom)
        self.profile.show(blocks, view, END if follows else CHANGE)
        if subject != self._subject:
            self._subject = subject
            self.transcript.draw_afresh()

    def shown_since(self, subject: Hashable) -> float | None:
        return self.transcript.drawn_at if subject == self._subject else None

    def turn_page(self, direction: int) -> bool:
        return self.transcript.turn_page(direction) | self.profile.turn_page(direction)
