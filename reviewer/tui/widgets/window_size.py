"""The sizes below which the layout saves room."""

from typing import Any

from textual.app import App

WIDE_COLUMNS = 120
TALL_ROWS = 34


def is_short(app: App[Any]) -> bool:
    return app.size.height < TALL_ROWS
