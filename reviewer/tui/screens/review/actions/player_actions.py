"""Runs in which a model played the human."""

from reviewer.review import marking
from reviewer.tui.screens.review.review_layout import ReviewLayout, review_action


class PlayerActions(ReviewLayout):
    @review_action
    def action_toggle_badly_played(self) -> None:
        session = self.session
        session.presses.refuse_held()
        run = session.require_run()
        is_marked = run.id in session.workspace.badly_played(run.address)
        marking.set_badly_played(session.workspace, [run], not is_marked)
        if is_marked:
            session.say("This run counts again.")
        else:
            session.say("Badly played: it counts as neither kept nor broken. r makes up for it, and u undoes.")
