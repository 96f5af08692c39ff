import json

import pytest

from reviewer.review.marking import Mark, mark
from reviewer.tui.screens.review.keys import KEYS
from reviewer.workspace.workspace import Workspace
from tests.support.app import SMALL, WIDE, opened
from tests.support.suites import add_run, rewrite

HOSTILE = "[/oops] list[int] <system>x</system> \x1b[31m \u202e"
SHOWN = "[/oops] list[int] <system>x</system> ␛[31m <U+202E>"


async def test_the_rule_page_and_the_overview(suite, workspace):
    runs = [add_run(workspace, confidence=0.99), add_run(workspace, confidence=1.0), add_run(workspace, "1/hard")]
    mark(workspace, [Mark(run, "kept") for run in runs])
    async with opened(suite) as user:
        assert "Kept in 2 of 2" in user.pane("page") and "Complaints" in user.pane("page")
        await user.press("j")
        page = user.pane("page")
    for words in (
        "Rule 1 · Must do · Written by a model",
        "Kept in 2 of 2 cases · Lightly tested",
        "Going by only 2 cases, the agent could break it in up to 78% of similar cases.",
        "Human: This time we are twelve, by the window.",
        "Expected: The guests stay null.",
        "Should not go to a person. The agent went on by itself in 2 of 2 runs. The agent was 99% to 100% sure",
    ):
        assert words in page


async def test_turns_show_the_profile_as_it_was_and_where_values_came_from(suite, workspace):
    add_run(workspace, "1/hard", guests=[3, 7])
    async with opened(suite) as user:
        assert '"guests": 3, was null ✗ fails a check ← three' in user.pane("profile")
        await user.press("]")
        assert '"guests": 7, was 3 ✗ fails a check ← not in the human\'s words' in user.pane("profile")
        await user.press("]")
        await user.sees("This is the last turn.")
        await user.click("We came")
        assert "after turn 1 of 2" in user.pane("profile")


async def test_the_mouse_moves_and_judges(suite, workspace, stored):
    add_run(workspace, guests=4)
    angry = add_run(workspace, "2/angry", route="person")
    async with opened(suite) as user:
        await user.click("Complaints")
        assert "Hand complaints to a person." in user.pane("page")
        await user.click("The soup was cold")
        await user.click("y kept")
    assert stored(angry).verdict == "kept"


async def test_filters_and_orders(suite, workspace):
    calm = add_run(workspace, reply="Lovely weather.")
    unsure = add_run(workspace, "1/hard", guests=[None, 12], confidence=0.4)
    misrouted = add_run(workspace, "2/angry")
    async with opened(suite) as user:
        order = []
        for _ in range(3):
            order.append((user.session.run.id, user.session.queue.why(user.session.run)))
            await user.press("tab")
        assert order[:2] == [
            (misrouted.id, ["wrong about handing over"]),
            (unsure.id, ["the agent was only 40% sure", "a hard case"]),
        ]
        for typed, run in [("WEATHER", calm), ("difficulty:hard", unsure), ("suggestion:broken", misrouted)]:
            await user.press("/", "ctrl+u")
            await user.type(typed)
            await user.press("enter")
            assert (user.session.run.id, user.session.queue.left) == (run.id, 1)
        await user.press("/", "ctrl+u")
        await user.type("verdict:good")
        await user.press("enter")
        await user.sees("verdict: takes kept, broken")
        await user.press("escape", "escape", "y", "o", "y")
    assert [event.sampled for event in Workspace(suite).store.verdicts.events.values()] == [False, True]


async def test_text_from_files_and_models_stays_text(suite, workspace):
    quoted = json.dumps(HOSTILE)
    rewrite(suite / "suite.yaml", "name: Table booking", f"name: {quoted}")
    rewrite(suite / "rules/1-guests.yaml", "title: Guests as stated", f"title: {quoted}")
    rewrite(suite / "rules/1-guests.yaml", "expect: The guests stay null.", f"expect: {quoted}")
    rewrite(suite / "rules/2-complaints.yaml", "title: Complaints", f"title: {quoted}")
    workspace.refresh()
    add_run(workspace, agent="other")
    run = add_run(workspace, reply=HOSTILE, guests=HOSTILE, agent=HOSTILE)
    mark(workspace, [Mark(run, "unsure", comment=HOSTILE, reviewer=HOSTILE)])
    async with opened(suite, reviewer=HOSTILE) as user:
        for keys in ("", "j", "j", "H", "escape c", "escape e", "escape b", "escape C"):
            await user.press(*keys.split())
            await user.sees("[/oops] list[int] <system>x</system>")
            assert "\x1b" not in user.screen and "\u202e" not in user.screen
        await user.press("escape")
        assert SHOWN in user.pane("transcript")


async def test_help_and_the_palette_list_every_action(suite):
    async with opened(suite, size=(120, 110)) as user:
        titles = [command.title for command in user.app.get_system_commands(user.app.screen)]
        await user.press("?")
        for key in KEYS:
            assert key.description in user.screen and any(title.startswith(key.description) for title in titles)
        await user.press("escape", "ctrl+p")
        await user.type("dark or")
        await user.sees("Dark or light")
        await user.press("enter")
        await user.until(lambda: user.app.theme == "reviewer-light")
    async with opened(suite) as user:
        assert user.app.theme == "reviewer-light"


async def test_compare_shows_both_versions_side_by_side(suite, workspace):
    old, new = add_run(workspace, guests=4, reply="Four then."), add_run(workspace, agent="second", reply="How many?")
    mark(workspace, [Mark(old, "broken"), Mark(new, "kept")])
    async with opened(suite) as user:
        await user.press("C")
        assert "fixed 1/easy" in user.pane("changes")
        assert "Four then." in user.pane("old") and "How many?" in user.pane("new")


@pytest.mark.parametrize("size", [SMALL, WIDE])
async def test_an_imported_run_shows_its_tool_calls_and_folds_its_prompt(tmp_path, reviewer, size):
    call = {"id": "c1", "type": "function", "function": {"name": "find_book", "arguments": '{"title": "Emma"}'}}
    messages = [
        {"role": "system", "content": "Be kind. " * 100},
        {"role": "user", "content": [{"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}]},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c1", "content": "shelf 4"},
        {"role": "assistant", "content": "It is on shelf 4."},
    ]
    (tmp_path / "chat.jsonl").write_text(json.dumps({"messages": messages, "score": 0}))
    reviewer("import", tmp_path / "new", tmp_path / "chat.jsonl")
    async with opened(tmp_path / "new", size=size) as user:
        assert "Be kind." not in user.screen
        assert "[image]" in user.pane("transcript") and "find_book(Emma) → shelf 4" in user.pane("transcript")
        await user.sees("The imported score suggests broken")
        await user.press("f")
        await user.sees("Be kind. Be kind.")


async def test_a_damaged_file_is_named_and_the_rest_opens(suite, workspace):
    add_run(workspace)
    (suite / "review/verdicts").mkdir()
    (suite / "review/verdicts/torn.json").write_text('{"verdicts": {')
    async with opened(suite) as user:
        await user.sees("Stored data was left unread")
        await user.press("y")
        await user.sees("torn.json", "page")


async def test_a_long_rule_does_not_push_the_last_reply_off_a_small_screen(suite, workspace):
    rewrite(suite / "rules/1-guests.yaml", "Twelve guests, and", "Twelve guests. " * 20 + "And")
    workspace.refresh()
    add_run(workspace, "2/angry", reply="Sorry. " * 60)
    add_run(workspace, "1/hard", guests=[None, 12], reply="Noted, and thank you very much for telling us all that.")
    async with opened(suite, size=SMALL) as user:
        assert "↓ more" in user.pane("transcript")
        await user.press("n")
        assert "all that." in user.lines[-5] and "↓ more" not in user.pane("transcript")
        assert "↓ more" in user.pane("criteria")
        await user.press("Z")
        await user.sees("Z is not a key here")


async def test_with_no_profile_and_no_tools_the_transcript_has_the_whole_width(tmp_path, reviewer):
    reply = "These words are too many for half of a small screen, but fit a line."
    messages = [{"role": "user", "content": "Hello."}, {"role": "assistant", "content": reply}]
    (tmp_path / "chat.jsonl").write_text(json.dumps({"messages": messages}))
    reviewer("import", tmp_path / "new", tmp_path / "chat.jsonl")
    async with opened(tmp_path / "new", size=SMALL) as user:
        assert reply in user.screen
        await user.press("y")
        await user.sees("1 of 1 run reviewed")


async def test_a_cases_address_finds_that_case_alone(suite):
    (suite / "rules/11.yaml").write_text("id: 11\nkind: may\ntext: Joke.\ncases: [{id: easy, turns: [Hi]}]\n")
    async with opened(suite) as user:
        await user.press("/")
        await user.type("1/easy")
        await user.press("enter")
        assert user.session.outline.cases == {"1": ["easy"]}
