"""Plays a stored run back as if it were arriving. Nothing is sent and nothing is stored."""

import asyncio

from reviewer.model.live_run import Arriving, LiveRun
from reviewer.model.run import Run
from reviewer.model.transcript import text_of

_TICK_SECONDS = 0.03
_MOST_TICKS = 200  # for one message, however long it is


async def replay(run: Run, live: LiveRun) -> None:
    live.details = run.details
    turns = {turn.message: turn for turn in run.turns}
    for index, message in enumerate(run.messages):
        if message.get("role") == "assistant":
            text, turn = text_of(message.get("content")), turns.get(index)
            live.plain_text = turn.reply == text if turn else not text.lstrip().startswith("{")
            await _type_out(text, live)
            if turn:
                live.turns.append(turn)
        live.messages.append(message)
        if message.get("role") != "system":
            await asyncio.sleep(_TICK_SECONDS * 10)


async def _type_out(text: str, live: LiveRun) -> None:
    live.arriving = Arriving()
    step = max(4, len(text) // _MOST_TICKS)
    for start in range(0, len(text), step):
        live.arriving.content.append(text[start : start + step])
        await asyncio.sleep(_TICK_SECONDS)
    live.arriving = None
