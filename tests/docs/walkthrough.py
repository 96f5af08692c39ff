"""Follows a walkthrough as its reader would. All that it does comes from the page:

sh block        is run. A command exits 0, unless its comment says "exits N"
text block      each line must be in the last output, or on the app's screen
yaml block      is saved, under the last file name in the text before it
diff block      is applied to that file
<kbd>y</kbd>    is pressed, and the words after "type" are typed
"""

import asyncio
import re
import shlex
import subprocess
from contextlib import AsyncExitStack
from pathlib import Path

from markdown_it import MarkdownIt

from tests.support.app import opened

ROOT = Path(__file__).parents[2]
MODEL_SERVER = "http://localhost:11434/v1"


class Reader:
    def __init__(self, reviewer, monkeypatch, server, size):
        self._reviewer, self._monkeypatch, self._server, self._size = reviewer, monkeypatch, server, size
        self._app = AsyncExitStack()
        self._user = self._file = None
        self._output = ""

    async def follow(self, page):
        self._monkeypatch.chdir(ROOT)
        async with self._app:
            for token in MarkdownIt().parse((ROOT / "docs" / page).read_text("utf-8")):
                if token.type == "fence":
                    blocks = {"sh": self._run, "text": self._see, "yaml": self._save, "diff": self._edit}
                    await blocks[token.info](token.content)
                elif token.type == "inline":
                    await self._read(token.content)
            assert self._user is None, "The page leaves the app open."

    async def _read(self, text):
        for key, typed, file in re.findall(r"<kbd>(.+?)</kbd>|\btype\s+`(.+?)`|`(\S+\.(?:py|ya?ml))`", text):
            if key:
                await self._press(key if len(key) == 1 else key.lower().replace("esc", "escape"))
            elif typed:
                await self._user.type(typed)
            else:
                self._file = Path(file)

    async def _press(self, key):
        await self._user.press(key)
        if key == "q":
            assert self._user.app.return_code == 0, self._user.screen
            await self._app.aclose()
            self._user = None

    async def _run(self, block):
        for line in block.replace(MODEL_SERVER, self._server.url).splitlines():
            assert self._user is None, f"The app is still open at: {line}"
            program, *arguments = shlex.split(line, comments=True)
            if program == "cd":
                self._monkeypatch.chdir(Path(*arguments).expanduser())
            elif program != "reviewer":
                subprocess.run(line, shell=True, check=True)
            elif len(arguments) == 1:
                self._user = await self._app.enter_async_context(opened(Path(*arguments), size=self._size))
            else:
                self._output = await self._command(arguments, int(line.partition("# exits")[2] or 0))

    async def _command(self, arguments, code):
        """In a thread, since a command starts an event loop of its own."""
        return (await asyncio.to_thread(self._reviewer, *arguments, code=code)).output

    async def _see(self, block):
        for line in block.splitlines():
            if self._user:
                await self._user.sees(line)
            else:
                assert line in self._output

    async def _save(self, block):
        self._file.parent.mkdir(parents=True, exist_ok=True)
        self._file.write_text(block, "utf-8")

    async def _edit(self, block):
        old, new = (line[1:] for line in block.splitlines())
        text = self._file.read_text("utf-8")
        assert text.count(old) == 1
        self._file.write_text(text.replace(old, new), "utf-8")
