"""Turns a page, or the app's screen, into a PNG with Chromium."""

import html
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from rich.segment import Segment
from textual.app import App
from textual.strip import Strip

HERE = Path(__file__).resolve().parent
CELL_WIDTH, CELL_HEIGHT, MARGIN = 9, 18, 12
QUIET = ("gpu", "quic", "background-networking", "component-update", "sync")
STYLE = f"""
body {{ margin: {MARGIN}px; font: 15px/{CELL_HEIGHT}px "DejaVu Sans Mono", Menlo, monospace; white-space: pre; }}
div {{ display: flex; height: {CELL_HEIGHT}px; }}
span {{ flex: none; width: {CELL_WIDTH}px; }}
"""


def strips(app: App[None]) -> list[Strip]:
    return app.screen._compositor.render_strips()  # Textual's only public picture of a screen is an SVG


def shoot(app: App[None], name: str) -> None:
    """Cell by cell, as a terminal would draw it. Textual's own SVG needs a font from the network."""
    rows = "".join(f"<div>{''.join(map(_cells, strip))}</div>" for strip in strips(app))
    paper = app.current_theme.background
    with tempfile.TemporaryDirectory() as scratch:
        page = Path(scratch, "screen.html")
        page.write_text(f'<meta charset="utf-8"><style>{STYLE}</style><body style="background:{paper}">{rows}', "utf-8")
        photograph(page, name, app.size.width * CELL_WIDTH + 2 * MARGIN, app.size.height * CELL_HEIGHT + 2 * MARGIN)


def _cells(segment: Segment) -> str:
    style = segment.style.get_html_style() if segment.style else ""
    return "".join(f'<span style="{style}">{html.escape(sign)}</span>' for sign in segment.text)


def photograph(page: Path, name: str, width: int, height: int) -> None:
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    browser = next(filter(None, map(shutil.which, names)), None)
    if browser is None:
        sys.exit("Found neither chromium nor google-chrome on PATH.")
    flags = ["--headless", "--no-first-run", "--hide-scrollbars", *(f"--disable-{part}" for part in QUIET)]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")  # without it, Chromium will not start as root
    flags += [f"--user-data-dir={page.parent / 'browser'}", f"--window-size={width},{height}"]
    subprocess.run([browser, *flags, f"--screenshot={HERE / name}.png", page.as_uri()], check=True, capture_output=True)
