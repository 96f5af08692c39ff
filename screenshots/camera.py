"""Turns a page, or the app's screen, into a PNG with Chromium."""

import html
import os
import shutil
import subprocess
import sys
from pathlib import Path

from rich.segment import Segment

from tests.support.app import User

HERE = Path(__file__).resolve().parent
CELL_WIDTH, CELL_HEIGHT, MARGIN = 9, 18, 12
DISABLED = ("gpu", "quic", "background-networking", "component-update", "sync", "lcd-text")
STYLE = f"""
body {{ margin: {MARGIN}px; font: 15px/{CELL_HEIGHT}px "DejaVu Sans Mono", Menlo, monospace; white-space: pre; }}
div {{ display: flex; height: {CELL_HEIGHT}px; }}
span {{ flex: none; width: {CELL_WIDTH}px; }}
footer {{ display: flex; justify-content: space-between; margin: 10px -{MARGIN}px; background: #f2e9d0; }}
p {{ margin: 10px 20px; font: 14px/18px "DejaVu Sans", sans-serif; color: #222; }}
p:first-child {{ font-size: 17px; font-weight: bold; }}
"""


def shoot(user: User, name: str) -> None:
    develop(drawn(user), HERE / f"{name}.png", *user.app.size)


def drawn(user: User, *captions: str) -> str:
    """The screen as a page, cell by cell as in a terminal. Textual's own SVG needs a font from the network."""
    rows = "".join(f"<div>{''.join(map(_cells, strip))}</div>" for strip in user.strips)
    footer = "".join(f"<p>{html.escape(caption)}</p>" for caption in captions)
    body = f'<body style="background:{user.app.current_theme.background}">{rows}'
    return f'<meta charset="utf-8"><style>{STYLE}</style>{body}{footer and f"<footer>{footer}</footer>"}'


def _cells(segment: Segment) -> str:
    style = segment.style.get_html_style() if segment.style else ""
    return "".join(f'<span style="{style}">{html.escape(sign)}</span>' for sign in segment.text)


def develop(page: str, picture: Path, columns: int, rows: int) -> None:
    path = Path("screen.html").resolve()
    path.write_text(page, "utf-8")
    photograph(path, picture, columns * CELL_WIDTH + 2 * MARGIN, rows * CELL_HEIGHT + 2 * MARGIN)


def photograph(page: Path, picture: Path, width: int, height: int) -> None:
    browser = program("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    flags = ["--headless", "--no-first-run", "--hide-scrollbars", *(f"--disable-{part}" for part in DISABLED)]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")  # without it, Chromium will not start as root
    flags += [f"--user-data-dir={page.parent / 'browser'}", f"--window-size={width},{height}"]
    subprocess.run([browser, *flags, f"--screenshot={picture}", page.as_uri()], check=True, capture_output=True)


def program(*names: str) -> str:
    return next(filter(None, map(shutil.which, names)), None) or sys.exit(
        f"Put one of these on PATH: {', '.join(names)}"
    )
