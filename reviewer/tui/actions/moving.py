"""Moving the cursor, and changing what is in view."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

from reviewer.basics.errors import UserError
from reviewer.tui.drawing import themes
from reviewer.tui.panes.conversation import run_panes
from reviewer.tui.state.cursor import Cursor
from reviewer.tui.state.session import Session, cursor_on

if TYPE_CHECKING:
    from reviewer.tui.screens.review.review_screen import ReviewScreen


def row(step: int, screen: "ReviewScreen") -> None:
    session, rows = screen.session, screen.session.outline.rows
    place = session.outline.place(session.cursor) + step
    if not 0 <= place < len(rows):
        raise UserError(f"This is the {'top' if step < 0 else 'last'} line.")
    session.go(rows[place])


def rule(step: int, screen: "ReviewScreen") -> None:
    session = screen.session
    ids = [None, *session.outline.cases]
    place = (ids.index(session.cursor.rule) if session.cursor.rule in ids else 0) + step
    if step < 0 and session.cursor.case is not None:
        place += 1
    if not 0 <= place < len(ids):
        raise UserError(f"There is no rule {'above' if step < 0 else 'below'}.")
    session.go(Cursor(ids[place]))


def sideways(step: int, screen: "ReviewScreen") -> None:
    """Along a case's runs and on into the next case. On a rule, it opens or closes the rule."""
    session, cursor = screen.session, screen.session.cursor
    if session.result is None:
        if cursor.rule is not None and session.outline.is_open(cursor.rule) != (step > 0):
            session.outline.toggle(cursor.rule)
        else:
            row(step, screen)
        return
    runs = [cursor_on(slot) for slot in session.slots(session.result)]
    place = runs.index(cursor) + step if cursor in runs else 0
    if 0 <= place < len(runs):
        session.go(runs[place])
        return
    row(step, screen)
    if session.result is not None and (slots := session.slots(session.result)):
        session.go(cursor_on(slots[0 if step > 0 else -1]))


def toggle(screen: "ReviewScreen") -> None:
    session = screen.session
    if session.cursor.rule is None:
        return skip(screen)
    session.outline.toggle(session.cursor.rule)
    return session.go(Cursor(session.cursor.rule))


def top(screen: "ReviewScreen") -> None:
    if screen.session.cursor == Cursor():
        raise UserError("This is the top line.")
    screen.session.go(Cursor())


def skip(screen: "ReviewScreen") -> None:
    session, run = screen.session, screen.session.run
    if run is not None:
        session.queue.pass_over(run)
    if not session.go_to_next(run):
        raise UserError("No run needs a verdict" + (" under this filter." if session.queue.filter else "."))
    if run is not None and session.run is run:
        raise UserError("This is the only run that needs a verdict.")


def turn(step: int, screen: "ReviewScreen") -> None:
    session = screen.session
    if session.cursor.run is None:
        session.need_run()
    scene = run_panes.scene(session)
    if scene.last_turn == 1:
        raise UserError("This run has only one turn.")
    if not 1 <= scene.turn + step <= scene.last_turn:
        raise UserError(f"This is the {'first' if step < 0 else 'last'} turn.")
    # At the end of a live run, go back to following it.
    session.turn = None if scene.live and scene.turn + step == scene.last_turn else scene.turn + step


def scroll(direction: int, screen: "ReviewScreen") -> None:
    if screen.session.result is None:
        moved = screen.page.turn_page(direction)
    else:
        moved = screen.conversation.turn_page(direction) | screen.brief.turn_page(direction)
    if not moved:
        raise UserError(f"There is nothing more {'above' if direction < 0 else 'below'}.")


def fold(screen: "ReviewScreen") -> None:
    screen.session.need_case()
    screen.session.unfolded = not screen.session.unfolded
    screen.session.say("Nothing is folded now." if screen.session.unfolded else "Long text is folded again.", "dim")


def zoom(screen: "ReviewScreen") -> None:
    screen.toggle_class("zoomed")


def theme(screen: "ReviewScreen") -> None:
    screen.app.theme = (themes.LIGHT if screen.app.current_theme.dark else themes.DARK).name


def leave(screen: "ReviewScreen") -> None:
    screen.app.exit()


def follow_link(session: Session, link: Hashable) -> None:
    session.say("")
    match link:
        case Cursor(rule=str(rule_id), case=None):
            if link == session.cursor or not session.outline.is_open(rule_id):
                session.outline.toggle(rule_id)
            session.go(link)
        case Cursor():
            session.go(link)
        case ("turn", int(number)):
            session.turn = number
