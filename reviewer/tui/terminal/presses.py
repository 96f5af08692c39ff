"""When keys and clicks were made, so that none acts on something that nobody could have read."""

from textual.message import Message

from reviewer.basics.errors import UserError

# All in seconds.
GLANCE = 0.2  # nobody takes in something new and answers it in less
REPEAT_GAP = 0.12  # a held key repeats sooner than this: every 0.03 to 0.1 on common systems
_LONGEST_REPEAT_DELAY = 1.1  # before a held key's first repeat


def now() -> float:
    """On the clock that Textual stamps keys with, which on Windows is not `time.monotonic`."""
    return Message().time


class Presses:
    def __init__(self) -> None:
        self.at = 0.0  # when the key or click that is being dealt with was made
        self.held = False  # whether it is a repeat of a key that is held down
        self._key = ""
        self._decided_at = 0.0  # the last press that tried to decide something, whether or not it was taken
        self._decided_with = ""  # and its key

    def may_be_first_repeat(self, key: str, at: float) -> bool:
        """A held key's first repeat looks like a second press, until the next repeat follows it."""
        return key == self._key and REPEAT_GAP <= at - self.at < _LONGEST_REPEAT_DELAY

    def note(self, key: str, at: float, repeat_follows: bool = False) -> None:
        self.held = repeat_follows or (key == self._key and 0 <= at - self.at < REPEAT_GAP)
        self._key, self.at = key, at

    def came_after(self, moment: float) -> bool:
        """Whether this press can be an answer to what came on screen at that moment."""
        return not self.held and self.at >= moment + GLANCE

    def require_seen(self, what: str, since: float | None, goes_on: bool = False) -> None:
        """Refuses a press that is no answer to `what`, which has been on screen `since` then, if at all.

        A press that `goes_on` with what the last one began may come at once, unless it is the same key again.
        """
        # Refused presses count too. Otherwise drumming on the keys would get one through now and then.
        hurried = 0 < self.at - self._decided_at < GLANCE and not (goes_on and self._key != self._decided_with)
        self._decided_at, self._decided_with = self.at, self._key
        if since is None or hurried or not self.came_after(since):
            self.refuse_held()
            raise UserError(f"Not saved: that key came before you could see this {what}. Press it again.")

    def refuse_held(self) -> None:
        if self.held:
            raise UserError("That key was held down or doubled, so it acted only once. Press it again.")
