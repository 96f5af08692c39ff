"""Keeps local variables out of a crash report, since one may hold a key."""

from collections.abc import Iterable

from rich.console import Console, ConsoleOptions, RenderableType
from rich.segment import Segment


def hide_locals(console: Console) -> None:
    """Textual has no setting for this, but it draws the report on the app's console while the error is handled."""
    render = console.render

    def render_without_locals(renderable: RenderableType, options: ConsoleOptions | None = None) -> Iterable[Segment]:
        if getattr(renderable, "show_locals", False):
            from rich.traceback import Traceback  # slow to load

            renderable = Traceback(show_locals=False)
        return render(renderable, options)

    console.render = render_without_locals  # type: ignore[method-assign]
