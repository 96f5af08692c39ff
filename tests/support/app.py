"""Drives the real app with real keys, and reads its screen."""

import asyncio
import re
import unicodedata
from contextlib import asynccontextmanager

from textual._context import visible_screen_stack
from textual.events import Key
from textual.keys import KEY_NAME_REPLACEMENTS

from reviewer.agents.settings import AgentSettings
from reviewer.review.queue import Queue
from reviewer.tui.app import ReviewerApp
from reviewer.tui.state.session import Session
from reviewer.tui.terminal.presses import GLANCE, now
from reviewer.workspace.workspace import Workspace

WIDE, SMALL = (160, 48), (80, 24)


class User:
    def __init__(self, pilot):
        self.pilot, self.app, self.session = pilot, pilot.app, pilot.app.session
        self._moment = 0.0

    @property
    def strips(self):
        # If this draws a dialog before the app does, it must know what is behind it, or that stays blank.
        visible_screen_stack.set(self.app._background_screens)
        return self.app.screen._compositor.render_strips()  # Textual's only public picture of a screen is an SVG

    @property
    def lines(self):
        return [strip.text for strip in self.strips]

    @property
    def screen(self):
        return "\n".join(self.lines)

    def pane(self, id):
        """The words in one pane, on one line."""
        area = self.app.screen.query_one(f"#{id}").region
        cut = (strip.crop(area.x, area.right).text for strip in self.strips[area.y : area.bottom])
        return _words("\n".join(cut))

    async def press(self, *keys):
        """As a person does, who looks before each key."""
        for key in keys:
            self._send(key, self.next_moment())
            await self.settle()

    async def burst(self, *keys):
        """All at the same instant, as they come out of a slow link."""
        await asyncio.sleep(GLANCE)
        at = now()
        for key in keys:
            self._send(key, at)
        await self.settle()

    async def hold(self, key, repeats, delay=0.5, gap=1 / 30):
        """Each repeat is given time to be drawn, as on a fast machine, but the second is hard on the first's heels."""
        start = self.next_moment()
        await self.press_at(start, key)
        self._send(key, start + delay)
        for number in range(1, repeats):
            await self.press_at(start + delay + number * gap, key)

    async def press_at(self, moment, key):
        self._moment = max(self._moment, moment)
        self._send(key, moment)
        await self.settle()

    def next_moment(self):
        """Keys are stamped seconds apart, which spares the test the wait."""
        self._moment = max(self._moment, now()) + 5
        return self._moment

    def _send(self, key, at):
        event = Key(_key_name(key), key) if len(key) == 1 else Key(key, " " if key == "space" else None)
        event.time = at
        self.app.post_message(event)

    async def settle(self):
        """Until nothing is left to handle or draw. Pilot's own pauses sleep, and only guess at that."""
        calm = 0
        while calm < 2 and self.app.is_running and self.app.return_code is None:
            await self.pilot.pause(0)
            screen = self.app.screen
            nodes = [self.app, *screen.walk_children(with_self=True)]
            busy = self.app.typed_ahead or screen._callbacks or any(node.message_queue_size for node in nodes)
            calm = 0 if busy else calm + 1

    async def type(self, text):
        """All at once, as a paste: a key at a time is slow under the test driver."""
        field = self.app.focused
        (field.insert if hasattr(field, "text") else field.insert_text_at_cursor)(text)
        await self.settle()

    async def click(self, text, last=False):
        places = [(line.index(text), y) for y, line in enumerate(self.lines) if text in line]
        self.session.presses.note("click", self.next_moment())  # Pilot's clicks bypass the app
        await self.pilot.click(offset=places[-last])
        await self.settle()

    async def sees(self, text, pane=None):
        await self.until(lambda: text in (self.pane(pane) if pane else _words(self.screen)))

    async def sees_batch_end(self, summary):
        """The header says "3 of 3 runs done" too, a moment before the batch has ended."""
        await self.until(lambda: not self.session.batches)
        await self.sees(summary, "status")

    async def until(self, condition, seconds=30):
        for _ in range(seconds * 50):
            if condition():
                return
            await asyncio.sleep(0.02)
        raise AssertionError(f"It never happened. The screen:\n{self.screen}")


def _key_name(character):
    if character.isalnum():
        return character
    name = re.sub("[- ]", "_", unicodedata.name(character).lower())
    return KEY_NAME_REPLACEMENTS.get(name, name)


def _words(text):
    return " ".join(re.sub("[│▎▁▂▃▄▅▆▇]", " ", text).split())


@asynccontextmanager
async def opened(suite, server=None, size=WIDE, reviewer=None, data=None, **queue):
    given = AgentSettings(base_url=server.url, model="fake") if server else AgentSettings()
    app = ReviewerApp(Session(Queue(Workspace(suite, data, reviewer), **queue), given))
    async with app.run_test(size=size) as pilot:
        user = User(pilot)
        await user.settle()
        yield user
