"""Every key of the review screen. Its bindings, the help page and the command palette are all made from this list."""

from textual.binding import Binding

_SHOWN_AS = {
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
    "escape": "Esc",
    "pageup": "PgUp",
    "pagedown": "PgDn",
    "enter": "Enter",
    "tab": "Tab",
    "space": "Space",
}


def _key(keys: str, action: str, title: str, help: str) -> Binding:
    """`action` names an `action_*` method in `actions`. With no keys, it is in the palette alone."""
    shown = " ".join(_SHOWN_AS.get(key, key) for key in keys.split(","))
    return Binding(keys, action, title, show=False, key_display=shown, priority=True, tooltip=help)


KEY_GROUPS = {
    "Judge": [
        _key("y", "judge('kept')", "Kept", "save, and go to the next rule or run that needs a verdict"),
        _key("n", "judge('broken')", "Broken", "the same, as broken"),
        _key("s", "judge('unsure')", "Unsure", "the same, as unsure"),
        _key("-", "judge('na')", "Does not apply", "this rule has nothing to say about this run"),
        _key(".", "keep_the_rest", "The rest are kept", "this run's open rules, but for any that looks broken"),
        _key("v", "move_focus(1)", "Next rule of this run", "verdicts and comments go to the one marked ▸"),
        _key("V", "move_focus(-1)", "Previous rule of this run", "a click on a rule works too"),
        _key("Y", "judge_group('kept')", "Group kept", "every repeat that did the same"),
        _key("N", "judge_group('broken')", "Group broken", "the same, as broken"),
        _key("F", "name_fault", "Broken, with the fault", "name the turn or the field"),
        _key("u", "undo", "Undo", "take back your last verdict, comment or flag"),
        _key("c", "comment", "Comment", "on this run, or the one just judged"),
        _key("b", "also_breaks", "Also breaks", "record it as broken under another rule"),
        _key("!", "toggle_wrong_test", "The test is wrong", "take the case out of the totals, or put it back"),
        _key("I", "toggle_badly_played", "Badly played", "the model that played the human spoilt this run"),
        _key("S", "settle", "Settle", "end a dispute between reviewers"),
    ],
    "Read": [
        _key("space,pagedown", "turn_page(1)", "Scroll down", "the panes or the page"),
        _key("pageup", "turn_page(-1)", "Scroll up", "the panes or the page"),
        _key("]", "move_turn(1)", "Next turn", "▎ marks the one that you are on"),
        _key("[", "move_turn(-1)", "Previous turn", "with the profile as it then was"),
        _key(">", "move_to_fault(1)", "Next fault", "that a machine suspects, and its rule"),
        _key("<", "move_to_fault(-1)", "Previous fault", "the same, backwards"),
        _key("}", "move_to_call(1)", "Next tool call", "in this conversation"),
        _key("{", "move_to_call(-1)", "Previous tool call", "the same, backwards"),
        _key(")", "move_to_match(1)", "Next match", "of the words given to /, in folded text too"),
        _key("(", "move_to_match(-1)", "Previous match", "the same, backwards"),
        _key("i", "toggle_call", "Unfold one call", "or fold it again; a click works too"),
        _key("f", "toggle_fold", "Fold or unfold", "all calls, system prompts and empty fields"),
        _key("L", "toggle_literal", "Literal text", "every message exactly as it was sent"),
    ],
    "Label": [
        _key("#", "name_failure_mode", "Failure mode", "say what kind of mistake this run shows"),
        _key("M", "show_failure_modes", "Notes and failure modes", "group the notes, rank them, and make a rule"),
        _key("w", "correct", "Put it right", "write what the agent should have said or called"),
        _key("P", "pin", "Pin as a case", "test every later agent from this very turn"),
        _key("W", "show_team", "Team", "each person's progress, and the disputes"),
    ],
    "Move": [
        _key("j,down", "move_row(1)", "Down", "one line of the tree"),
        _key("k,up", "move_row(-1)", "Up", "one line of the tree"),
        _key("l,right", "move_sideways(1)", "Next run", "of this case; on a rule, open it"),
        _key("h,left", "move_sideways(-1)", "Previous run", "of this case; on a rule, close it"),
        _key("J", "move_rule(1)", "Next rule", "and its page"),
        _key("K", "move_rule(-1)", "Previous rule", "from a case, the page of its own rule"),
        _key("g", "go_to_top", "All rules", "at a glance"),
        _key("enter", "toggle_rule", "Open or close", "the rule under the cursor"),
        _key("tab", "skip", "Next to review", "leave this run for later; on a rule for all runs, go through them"),
    ],
    "Queue": [
        _key("/", "ask_filter", "Filter", "by text, rule, difficulty, verdict or suggestion"),
        _key("o", "next_order", "Order", "likely breaks first, at random, or as in the suite"),
        _key("B", "toggle_blind", "Blind mode", "hide suggestions and others' verdicts until you give yours"),
        _key("", "show_only('verdict:disputed')", "Disputed runs", "where reviewers differ"),
        _key("", "show_only('suggestion:differs')", "Judge differs", "from people's verdict"),
    ],
    "Run": [
        _key("r", "run_here", "Run", "what is under the cursor, live"),
        _key("R", "run_all", "Run everything", "top every case up"),
        _key("", "run_afresh", "Run afresh", "everything, as a new version, after a change that cannot be seen"),
        _key("escape", "stop", "Stop", "the runs or the replay; else clear the filter"),
        _key("p", "replay", "Replay", "this run, with no model"),
        _key("t", "talk", "Talk", "from this turn, or afresh from a rule; save it as a case"),
        _key("U", "hunt", "Hunt", "vary this rule's cases until the agent breaks it"),
        _key("X", "shrink", "Shrink", "cut this broken run down to the least that breaks it"),
        _key("m", "switch_agent", "Switch agent", "a named one, or another server"),
    ],
    "Write": [
        _key("e", "edit", "Edit", "the rule or case under the cursor"),
        _key("E", "edit_source", "Edit as YAML", "in $EDITOR if it is set; on the top line, suite.yaml"),
        _key("a", "add", "Add", "a rule or a case"),
        _key("d", "draft", "Draft cases", "for this rule, or like this broken run"),
        _key("D", "decide_on_drafts", "Decide on drafts", "accept, edit or reject each"),
    ],
    "Look": [
        _key("H", "show_history", "History", "who marked this run what and when, and how it was made"),
        _key("%", "show_statistics", "Statistics", "how sure this rule's result is, and how sure the agent was"),
        _key("A", "show_agreement", "Agreement", "among people and machines, and the estimate"),
        _key("C", "compare", "Compare", "two agent versions"),
        _key("x", "export", "Export", "the labelled set"),
        _key("z", "toggle_tree", "Hide or show the tree", "for a wider transcript"),
        _key("T", "toggle_theme", "Dark or light", "switch the theme"),
        _key("?", "show_help", "Help", "every key and mark"),
        _key("q", "leave", "Quit", "every verdict is already saved"),
    ],
}
KEYS = [binding for group in KEY_GROUPS.values() for binding in group]
