"""Remakes the pictures from the real app, each on a scratch copy of an example. It needs Chromium, and ffmpeg for loop.

The verdicts and notes in them are no person's: this script copies what the checks say, as "demo script".
"""

import argparse
import asyncio
import contextlib
import os
import tempfile

from reviewer.agents.settings import AgentSettings
from screenshots.loop import loop
from screenshots.stills import NEED_A_MODEL, RECORDED

pictures = RECORDED | {"loop": loop}
parser = argparse.ArgumentParser(prog="python -m screenshots", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(pictures | NEED_A_MODEL)}; else all")
parser.add_argument("--base-url", help=f"a real model's server, for {' and '.join(NEED_A_MODEL)}")
parser.add_argument("--model")
arguments = parser.parse_args()

names = arguments.names or [*pictures, *(NEED_A_MODEL if arguments.base_url else ())]
for name in names:
    if name not in pictures | NEED_A_MODEL:
        parser.error(f"No picture is called {name}.")
    if name in NEED_A_MODEL and not arguments.base_url:
        parser.error(f"{name} needs --base-url and --model.")

model = AgentSettings(base_url=arguments.base_url, model=arguments.model)
for name in names:
    print(name, flush=True)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        os.environ.update(REVIEWER_NAME="demo script", XDG_STATE_HOME=scratch, XDG_CACHE_HOME=scratch)
        asyncio.run(pictures[name]() if name in pictures else NEED_A_MODEL[name](model))
