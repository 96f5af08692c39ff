"""Keys as the person meant them: in order, with the time that each was pressed, and told apart from a held one."""

import asyncio
from collections import deque
from contextlib import suppress

from textual import events
from textual.app import App

from reviewer.tui.terminal.presses import REPEAT_GAP, Presses, now

_MOST_WAIT = 0.5  # seconds, for a widget to deal with a key
_DECIDING_KEYS = ("y", "n", "s", "Y", "N", "u", "minus", "full_stop")


class OrderedKeysApp(App[None]):
    """Deals with each key in full before the next.

    Textual sends a letter straight to a field, but Tab, Enter and Backspace through bindings, which takes longer. On a
    slow link or a busy machine, letters overtake them: they land in the wrong field, or are deleted in place of a typo.
    """

    def __init__(self, presses: Presses) -> None:
        super().__init__()
        self.presses = presses
        self.typed_ahead: deque[events.Key | events.Paste] = deque()  # the first is being dealt with

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self.typed_ahead.append(event)
            if len(self.typed_ahead) == 1:
                await self._take_first()
            return
        if isinstance(event, events.MouseUp) and not event.is_forwarded:
            self.presses.note("click", event.time)
        await super().on_event(event)

    async def _take_first(self) -> None:
        """A key that decides something, and may be a held key's first repeat, waits to see if another follows."""
        event = self.typed_ahead[0]
        if self._decides(_name(event)) and self.presses.may_be_first_repeat(_name(event), event.time):
            self._waiting = asyncio.create_task(self._watch_for_repeat(event.time))
        else:
            await self._deliver()

    def _decides(self, key: str) -> bool:
        in_a_field = self.focused is not None
        return key == "ctrl+s" or (key in _DECIDING_KEYS and not in_a_field)

    async def _watch_for_repeat(self, pressed_at: float) -> None:
        await asyncio.sleep(min(pressed_at + REPEAT_GAP - now(), REPEAT_GAP))
        self.call_later(lambda: self._deliver(self._repeat_follows()))

    def _repeat_follows(self) -> bool:
        if len(self.typed_ahead) < 2:
            return False
        first, second = self.typed_ahead[0], self.typed_ahead[1]
        return _name(first) == _name(second) and second.time - first.time < REPEAT_GAP

    async def _deliver(self, repeat_follows: bool = False) -> None:
        event = self.typed_ahead[0]
        self.presses.note(_name(event), event.time, repeat_follows)
        await super().on_event(event)
        self._settling = asyncio.create_task(self._settle())

    async def _settle(self) -> None:
        await self._wait_for_widgets()  # to deal with the key
        await self._wait_for_widgets()  # and with the messages that it caused
        self.call_later(self._next)

    async def _wait_for_widgets(self) -> None:
        """Until the focused widget, and each one around it, has dealt with the messages that it now has."""
        if not self.screen_stack:
            return
        for node in (self.focused or self.screen).ancestors_with_self:
            reached = asyncio.Event()
            if node.call_later(reached.set):
                with suppress(TimeoutError):
                    await asyncio.wait_for(reached.wait(), _MOST_WAIT)

    async def _next(self) -> None:
        self.typed_ahead.popleft()
        if self.typed_ahead:
            await self._take_first()


def _name(event: events.Key | events.Paste) -> str:
    return event.key if isinstance(event, events.Key) else "paste"
