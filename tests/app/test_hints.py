"""A key that a message names works where the message is shown, and no message contradicts the next."""

import ast
import re
from pathlib import Path

import pytest

import reviewer
from reviewer.agents.settings import AgentSettings
from reviewer.tui.screens.review.keys import KEYS
from tests.support.app import SMALL, opened
from tests.support.suites import add_run

SOURCE = Path(reviewer.__file__).parent
MAIN_SCREEN = ("tui/panes/", "tui/state/", "tui/screens/review/")
MAIN_KEYS = {key for binding in KEYS for key in binding.key.split(",")}
# Such as "press m" or ", and d drafts". A key of the screen behind a dialog is named as "Esc, then d".
HINT = re.compile(
    r"\b(?:[Pp]ress|(?<!starts )with) ([b-zB-Z#%!/])(?=[ .,]|$)"
    r"|(?:^ ?|[.,:;] |\band |\bwhere )([b-zB-HJ-Z#%!/]) [a-z]+s\b"
)


def named_keys(text):
    return {pressed or acting for pressed, acting in HINT.findall(re.split("Esc, then|[Pp]ress Esc", text)[0])}


def messages(node, on_main_screen):
    """Each string, and whether the main screen shows it. That is where `session.say` puts its words."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value, on_main_screen or "in the app" in node.value
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        is_said = isinstance(node, ast.Call) and "session.say" in ast.unparse(node.func)
        for child in ast.iter_child_nodes(node):
            yield from messages(child, on_main_screen or is_said)


def keys_bound_in(path):
    """A screen with a folder of its own shares its keys with the folder."""
    files = path.parent.glob("*.py") if path.parent.parent.name == "screens" else [path]
    bound = (keys for file in files for keys in re.findall(r'Binding\("([^"]+)"', file.read_text("utf-8")))
    return {key for keys in bound for key in keys.split(",")}


def test_no_message_names_a_key_that_does_nothing_where_it_is_shown():
    named, dead = 0, []
    for path in SOURCE.rglob("*.py"):
        name = path.relative_to(SOURCE).as_posix()
        if name.startswith("cli/"):
            continue
        for text, on_main_screen in messages(ast.parse(path.read_text("utf-8")), name.startswith(MAIN_SCREEN)):
            for key in named_keys(text):
                named += 1
                if key not in (MAIN_KEYS if on_main_screen else keys_bound_in(path)):
                    dead.append(f"{name}: {key} in {text!r}")
    assert dead == [] and named > 40


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("Drafting needs a model. Press m to switch.", {"m"}),
        ("On a run marked broken, d drafts cases like that run.", {"d"}),
        ("Add checks with E, or give a judge.", {"E"}),
        ("For checks: Esc, then E.", set()),
    ],
)
def test_hints_are_found(text, keys):
    assert named_keys(text) == keys


async def test_blind_mode_offers_no_key_that_it_refuses(suite, workspace):
    add_run(workspace)
    async with opened(suite) as user:
        assert "% statistics" in user.pane("keys")
        await user.press("B")
        assert "statistics" not in user.pane("keys")
        await user.press("g")
        assert not re.search("statistics|agreement|compare", user.pane("keys"))


async def test_drafting_for_an_agent_that_is_code_asks_for_a_model(suite, server):
    async with opened(suite, size=SMALL) as user:
        user.session.agent_settings = AgentSettings(python="bot:answer")
        await user.press("d", "enter")
        await user.sees("That needs a model, and the agent is your own code.")
        await user.type(server.url)
        await user.press("tab", "tab")
        await user.type("helper")
        await user.press("enter")
        await user.until(lambda: server.requests)
        assert user.session.agent_settings.python == "bot:answer"


async def test_talk_offers_to_save_only_what_it_will_save(suite, server):
    async with opened(suite, server) as user:
        await user.press("t")
        await user.type("A table, please.")
        for key in ("escape", "ctrl+s"):
            await user.press(key)
            assert "not sent yet" in user.pane("status") and "Ctrl+S" not in user.pane("status")
        server.hold("Tell me")
        await user.press("enter", "ctrl+s")
        await user.sees("The agent is still answering.", "status")
        server.release()
        await user.sees("Rule 1:", "status")
        await user.press("escape")
        await user.sees("Ctrl+S saves it as a case.", "status")
        await user.press("ctrl+s")
        await user.sees("Save as a case of rule 1")
