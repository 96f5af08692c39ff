"""The README's moving picture: read, replay, verdicts, results."""

import subprocess
from pathlib import Path

from reviewer.tui.state.cursor import Cursor
from screenshots.camera import HERE, develop, drawn, program
from screenshots.stage import a_break, copy_of, mark_as_checks_suggest, opened
from tests.support.app import User

SIZE = (120, 34)
REPLAY_FRAMES, MOST_VERDICTS = 18, 5
CREDIT = "A script presses the keys"

Frame = tuple[str, float]  # a page, and the seconds that it stays


async def loop() -> None:
    ffmpeg = program("ffmpeg")
    workspace = copy_of("hiring")
    async with opened(workspace, SIZE, Cursor.on_run(a_break(workspace))) as user:
        frames = [_frame(user, "1. Read the rule, and what the agent did", 4)]
        frames += await _replay(user)
        frames += await _verdicts(user)
        mark_as_checks_suggest(workspace)
        await user.press("g")
        frames.append(_frame(user, "4. The results, rule by rule. The script's verdicts copy the checks", 5))
    _join(ffmpeg, frames)


def _frame(user: User, caption: str, seconds: float) -> Frame:
    return drawn(user, caption, CREDIT), seconds


async def _replay(user: User) -> list[Frame]:
    frames = []
    await user.press("p")
    while user.session.replay:
        frames.append(_frame(user, "2. [p] replays the run", 0.25))
        await user.pilot.pause(0.1)
    return frames[:: len(frames) // REPLAY_FRAMES + 1]


async def _verdicts(user: User) -> list[Frame]:
    """For the runs of one case."""
    frames, case = [], user.session.cursor.row
    await user.pilot.pause(0.3)
    while user.session.cursor.row == case and len(frames) < MOST_VERDICTS:
        said = user.session.workspace.suggestions.by("checks", user.session.run)
        key, word = {"kept": ("y", "kept"), "broken": ("n", "broken")}.get(said and said.verdict, ("s", "unsure"))
        frames.append(_frame(user, f"3. One key gives the verdict: [{key}] {word}", 1.4 if frames else 2.5))
        await user.press(key)
    return frames


def _join(ffmpeg: str, frames: list[Frame]) -> None:
    script = []
    for number, (page, seconds) in enumerate(frames):
        develop(page, Path(f"{number}.png").resolve(), SIZE[0], SIZE[1] + 2)
        script += [f"file {number}.png", f"duration {seconds}"]
    Path("frames.txt").write_text("\n".join([*script, script[-2]]))  # or ffmpeg drops the last duration
    one_palette = "split[a][b];[a]palettegen=128[p];[b][p]paletteuse=dither=none"
    flags = ["-loglevel", "error", "-y", "-f", "concat", "-i", "frames.txt", "-vf", one_palette, "-fps_mode", "vfr"]
    subprocess.run([ffmpeg, *flags, HERE / "loop.gif"], check=True)
