"""Every key of the review screen does its own job, or says why it cannot."""

import subprocess
import sys

import pytest

from reviewer.review.queue import Queue
from reviewer.tui.screens.review.keys import KEYS
from reviewer.tui.screens.review.review_screen import ReviewScreen
from tests.support.app import SMALL, opened
from tests.support.suites import add_run

PLACES = ["in an empty suite", "on a case with no run", "on a run"]
NO_RUN = ("The cursor is not on a run.", "This case has no run yet.")
NO_CASE = "The cursor is not on a case."
NEEDS_AGENT = ("There is no case with a message", "opens First, set up an agent", "opens First, set up an agent")

# How the outcome starts: one for each place, or one for all. The keys are pressed in this order.
OUTCOMES = {
    "Kept": (*NO_RUN, "Saved as kept: 1/hard run 1."),
    "Broken": (*NO_RUN, "Saved as broken: 1/hard run 1."),
    "Unsure": (*NO_RUN, "Saved as unsure: 1/hard run 1."),
    "Does not apply": (*NO_RUN, "Saved, the rule does not apply: 1/hard run 1."),
    "The rest are kept": (*NO_RUN, "This run has no open rule."),
    "Next rule of this run": (*NO_RUN, "Only one rule applies to this run."),
    "Previous rule of this run": (*NO_RUN, "Only one rule applies to this run."),
    "Group kept": (*NO_RUN, "Saved as kept: 1/hard run 1."),
    "Group broken": (*NO_RUN, "Saved as broken: 1/hard run 1."),
    "Broken, with the fault": (*NO_RUN, "opens Broken: where is the fault"),
    "Undo": ("There is nothing of yours to undo.", "There is nothing of yours to undo.", "Undone: broken."),
    "Comment": (*NO_RUN, "opens Comment on 1/hard run 1"),
    "Also breaks": (*NO_RUN, "opens Which other rule"),
    "The test is wrong": (NO_CASE, "opens Case 1/easy is a wrong test", "opens Case 1/hard is a wrong test"),
    "Badly played": (*NO_RUN, "No model played the human"),
    "Settle": (*NO_RUN, "This run is not disputed"),
    "Failure mode": (*NO_RUN, "opens Failure mode of 1/hard run 1"),
    "Notes and failure modes": "opens Notes and failure modes",
    "Put it right": (*NO_RUN, "opens Put it right"),
    "Pin as a case": (*NO_RUN, "opens Pin turn"),
    "Team": "opens Team",
    "Down": ("This is the last line.", "goes to case 1/hard", "goes to rule 2"),
    "Up": ("This is the top line.", "goes to rule 1", "goes to case 1/easy"),
    "Next run": ("This is the last line.", "goes to case 1/hard", "goes to rule 2"),
    "Previous run": ("This is the top line.", "goes to rule 1", "goes to case 1/easy"),
    "Next rule": ("There is no rule below.", "goes to rule 2", "goes to rule 2"),
    "Previous rule": ("There is no rule above.", "goes to rule 1", "goes to rule 1"),
    "All rules": ("This is the top line.", "goes to the top", "goes to the top"),
    "Open or close": ("No run needs a verdict.", "goes to rule 1", "goes to rule 1"),
    "Next to review": "No run needs a verdict.",
    "Next turn": (*NO_RUN, "This is the last turn."),
    "Previous turn": (*NO_RUN, "changes the turn"),
    "Scroll down": "There is nothing more below.",
    "Scroll up": ("There is nothing more above.", "There is nothing more above.", "changes the scrolling"),
    "Next fault": (NO_CASE, NO_RUN[1], "Fault 1 of 1, under rule 1."),
    "Previous fault": (NO_CASE, NO_RUN[1], "Fault 1 of 1, under rule 1."),
    "Next tool call": (NO_CASE, *["This conversation has no tool call."] * 2),
    "Previous tool call": (NO_CASE, *["This conversation has no tool call."] * 2),
    "Next match": (NO_CASE, *["Nothing is being searched for."] * 2),
    "Previous match": (NO_CASE, *["Nothing is being searched for."] * 2),
    "Unfold one call": (NO_CASE, *["No tool call is on screen."] * 2),
    "Literal text": (NO_CASE, *["Every message as it was sent."] * 2),
    "Filter": "opens Filter",
    "Order": "Random order",
    "Blind mode": "Blind mode: every run",
    "Disputed runs": "Nothing matches verdict:disputed",
    "Judge differs": "Nothing matches suggestion:differs",
    "Run": NEEDS_AGENT,
    "Run everything": NEEDS_AGENT,
    "Run afresh": NEEDS_AGENT,
    "Stop": "Nothing is running.",
    "Replay": (*NO_RUN, "Replaying a stored run"),
    "Talk": ("Move to a run to go on from it", "opens First, set up an agent", "opens First, set up an agent"),
    "Hunt": ("There is no rule to hunt yet.", "opens First, set up an agent", "opens First, set up an agent"),
    "Shrink": (*NO_RUN, "opens First, set up an agent"),
    "Switch agent": "opens Set up an agent",
    "Edit": ("opens suite.yaml", "opens Edit case 1/easy", "opens Edit case 1/hard"),
    "Edit as YAML": ("opens suite.yaml", "opens 1-guests.yaml", "opens 1-guests.yaml"),
    "Add": ("opens Add a rule", "opens Add", "opens Add"),
    "Draft cases": ("Move to a rule", "opens Draft cases for rule 1", "opens Draft cases for rule 1"),
    "Decide on drafts": "There are no drafts.",
    "History": (*NO_RUN, "opens A run of 1/hard"),
    "Statistics": "opens Statistics",
    "Agreement": "opens Agreement",
    "Compare": "Comparing needs runs of two agent versions.",
    "Export": ("There are no runs to export", "There are no runs to export", "opens Export the labelled set"),
    "Fold or unfold": (NO_CASE, "Nothing is folded now.", "Nothing is folded now."),
    "Hide or show the tree": "changes the tree",
    "Dark or light": "changes the theme",
    "Help": "opens Keys",
    "Quit": "quits",
}


def view_of(user):
    screen = user.app.screen
    return {
        "the turn": user.session.turn,
        "the theme": user.app.theme,
        "the tree": screen.rule_tree.display,
        "the scrolling": screen.conversation.transcript.scroll_y,
    }


def outcome(user, cursor_before, view_before):
    cursor, notice = user.session.cursor, user.session.notice.text
    if user.app.return_code == 0:
        return "quits"
    if not isinstance(user.app.screen, ReviewScreen):
        return f"opens {user.app.screen.heading}"
    if notice:
        return user.pane("status")[user.pane("status").index(notice[:10]) :]
    if cursor == cursor_before:
        changed = [name for name, value in view_of(user).items() if value != view_before[name]]
        return f"changes {', '.join(changed) or 'nothing'}"
    if cursor.case:
        return f"goes to case {cursor.address}"
    return f"goes to rule {cursor.rule}" if cursor.rule else "goes to the top"


@pytest.mark.parametrize("place", PLACES)
async def test_every_action_acts_or_says_why_not(suite, workspace, place):
    if place == "in an empty suite":
        for file in (suite / "rules").iterdir():
            file.unlink()
    elif place == "on a run":
        add_run(workspace, "1/hard", reply="Long enough to scroll. " * 4)
    async with opened(suite, size=SMALL) as user:
        screen, session, start = user.app.screen, user.session, user.session.cursor
        for binding in KEYS:
            while user.app.screen is not screen:
                await user.app.pop_screen()
            session.set_queue(Queue(session.workspace))
            session.go(start)
            screen.repaint()
            await user.settle()
            view_before = view_of(user)
            if binding.key:
                await user.press(binding.key.split(",")[0])
            else:
                await screen.run_action(binding.action)
                await user.settle()
            expected = OUTCOMES[binding.description]
            if isinstance(expected, tuple):
                expected = expected[PLACES.index(place)]
            assert outcome(user, start, view_before).startswith(expected), binding.description


def test_no_key_is_bound_twice():
    keys = [key for binding in ReviewScreen.BINDINGS for key in binding.key.split(",")]
    assert len(keys) == len(set(keys))


def test_the_app_opens_without_loading_a_dialog():
    code = "import sys, reviewer.tui.app; print([name for name in sys.modules if 'tui.dialogs' in name])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
