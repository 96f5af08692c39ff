"""Guards what a person has typed against one careless key."""


class HoldsTyping:
    """A mixin for a screen that loses text when it closes. The first try to leave warns, and the second leaves."""

    _warned_about: object = None

    def unsaved_state(self) -> object:
        """Anything that changes whenever the unsaved work does, or None if there is nothing to lose."""
        return None

    def unsaved_text(self) -> str:
        """What to leave in the terminal if the app is killed."""
        return str(self.unsaved_state() or "")

    def warn_of_loss(self) -> None:
        raise NotImplementedError

    def may_leave(self) -> bool:
        unsaved = self.unsaved_state()
        if unsaved is None or unsaved == self._warned_about:
            return True
        self._warned_about = unsaved
        self.warn_of_loss()
        return False
