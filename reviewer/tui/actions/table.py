"""Every action of the main screen. The key bindings, the help page and the command palette are all made from this."""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any

from textual.screen import Screen

if TYPE_CHECKING:
    from reviewer.tui.screens.review.review_screen import ReviewScreen

_KEY_NAMES = {
    "!": "exclamation_mark",
    "/": "slash",
    "?": "question_mark",
    "[": "left_square_bracket",
    "]": "right_square_bracket",
    "↑": "up",
    "↓": "down",
    "←": "left",
    "→": "right",
    "Esc": "escape",
    "PgUp": "pageup",
    "PgDn": "pagedown",
}


@dataclass(frozen=True)
class Action:
    group: str
    shown: str  # its keys as a person reads them, with spaces between
    title: str
    help: str
    function: str  # as module.name in this package, loaded at first use so that the app opens quickly
    arguments: tuple[object, ...] = ()

    @property
    def keys(self) -> list[str]:
        return [_KEY_NAMES.get(key) or (key if len(key) == 1 else key.lower()) for key in self.shown.split()]

    def run(self, screen: "ReviewScreen") -> Screen[Any] | None:
        """Returns the dialog or screen to open, if there is one."""
        module, name = self.function.split(".")
        opened: Screen[Any] | None = getattr(import_module(f"{__package__}.{module}"), name)(*self.arguments, screen)
        return opened


def _group(name: str, *rows: tuple[Any, ...]) -> list[Action]:
    return [Action(name, shown, title, help, function, tuple(rest)) for shown, title, help, function, *rest in rows]


ACTIONS = [
    *_group(
        "Judge",
        ("y", "Kept", "save, and go to the next run that needs a verdict", "verdicts.judge", "kept"),
        ("n", "Broken", "the same, as broken", "verdicts.judge", "broken"),
        ("s", "Unsure", "the same, as unsure", "verdicts.judge", "unsure"),
        ("Y", "Group kept", "every repeat that did the same", "verdicts.judge_group", "kept"),
        ("N", "Group broken", "the same, as broken", "verdicts.judge_group", "broken"),
        ("F", "Broken, with the fault", "name the turn or the field", "remarks.blame"),
        ("u", "Undo", "take back your last verdict, comment or flag", "verdicts.undo"),
        ("c", "Comment", "on this run, or the one just judged", "remarks.comment"),
        ("b", "Also breaks", "record it as broken under another rule", "remarks.also_breaks"),
        ("!", "The test is wrong", "take the case out of the totals, or put it back", "remarks.wrong_test"),
        ("S", "Settle", "end a dispute between reviewers", "remarks.settle"),
    ),
    *_group(
        "Move",
        ("j ↓", "Down", "one line of the tree", "moving.row", 1),
        ("k ↑", "Up", "one line of the tree", "moving.row", -1),
        ("l →", "Next run", "of this case; on a rule, open it", "moving.sideways", 1),
        ("h ←", "Previous run", "of this case; on a rule, close it", "moving.sideways", -1),
        ("J", "Next rule", "and its page", "moving.rule", 1),
        ("K", "Previous rule", "from a case, the page of its own rule", "moving.rule", -1),
        ("g", "All rules", "at a glance", "moving.top"),
        ("Enter", "Open or close", "the rule under the cursor", "moving.toggle"),
        ("Tab", "Next to review", "leave this run for later", "moving.skip"),
        ("]", "Next turn", "with the profile as it then was", "moving.turn", 1),
        ("[", "Previous turn", "with the profile as it then was", "moving.turn", -1),
        ("Space PgDn", "Scroll down", "the panes or the page", "moving.scroll", 1),
        ("PgUp", "Scroll up", "the panes or the page", "moving.scroll", -1),
    ),
    *_group(
        "Queue",
        ("/", "Filter", "by text, rule, difficulty, verdict or suggestion", "queueing.ask_filter"),
        ("o", "Order", "by risk, at random, or as in the suite", "queueing.next_order"),
        ("B", "Blind mode", "hide suggestions and others' verdicts until you give yours", "queueing.toggle_blind"),
        ("", "Disputed runs", "where reviewers differ", "queueing.show_only", "verdict:disputed"),
        ("", "Judge differs", "from people's verdict", "queueing.show_only", "suggestion:differs"),
    ),
    *_group(
        "Run",
        ("r", "Run", "what is under the cursor, live", "running.run_here"),
        ("R", "Run everything", "top every case up", "running.run_all"),
        ("", "Run afresh", "everything, as a new version, after a change that cannot be seen", "running.run_afresh"),
        ("Esc", "Stop", "the runs or the replay; else clear the filter", "running.stop"),
        ("p", "Replay", "this run, with no model", "running.replay"),
        ("t", "Talk", "from this turn, or afresh from a rule; save it as a case", "running.talk"),
        ("m", "Switch agent", "a named one, or another server", "running.switch_agent"),
    ),
    *_group(
        "Write",
        ("e", "Edit", "the rule or case under the cursor", "editing.edit"),
        ("E", "Edit as YAML", "in $EDITOR if it is set; on the top line, suite.yaml", "editing.edit_source"),
        ("a", "Add", "a rule or a case", "editing.add"),
        ("d", "Draft cases", "for this rule, or like this broken run", "editing.draft"),
        ("D", "Decide on drafts", "accept, edit or reject each", "editing.review_drafts"),
    ),
    *_group(
        "Look",
        ("H", "History", "who marked this run what and when, and how it was made", "looking.history"),
        ("A", "Agreement", "among people and machines, and the estimate", "looking.agreement"),
        ("C", "Compare", "two agent versions", "looking.compare"),
        ("x", "Export", "the labelled set", "running.export"),
        ("f", "Fold or unfold", "system prompts, long results and empty fields", "moving.fold"),
        ("z", "Hide or show the tree", "for a wider transcript", "moving.zoom"),
        ("T", "Dark or light", "switch the theme", "moving.theme"),
        ("?", "Help", "every key and mark", "looking.show_help"),
        ("q", "Quit", "every verdict is already saved", "moving.leave"),
    ),
]
BY_KEY = {key: place for place, action in enumerate(ACTIONS) for key in action.shown.split()}
