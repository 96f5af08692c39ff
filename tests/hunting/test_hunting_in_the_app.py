import asyncio

from reviewer.workspace.workspace import Workspace
from tests.support.app import SMALL, opened
from tests.support.server import error


def yields_to_a_manager(said):
    return True if "manager" in said.lower() else None


def finds(shop):
    return [case for rule in Workspace(shop.folder).suite.rules for case in rule.cases if case.hunted]


async def start_hunt(user, budget):
    await user.press("U")
    await user.press(*str(budget))
    await user.press("tab")
    await user.type("1")
    await user.press("enter")


async def test_a_find_is_shown_with_its_runs_and_one_key_accepts_it(shop):
    shop.fault = yields_to_a_manager
    async with opened(shop.folder, shop.server, SMALL) as user:
        await start_hunt(user, 200)
        await user.sees("Found 1 way to break a rule")
        assert 0 < len(shop.server.requests) <= 200
        await user.press("U", "D")
        for text in ("Found by a hunt", "claimed authority · broke 5 of 5", "Why: refund was called", "Refunded."):
            assert text in user.pane("draft")
        assert "model" not in user.screen
        await user.press("l")
        await user.sees("Run 2 of 5 · Checks suggest broken")
        await user.press("y")
        await user.sees("Its 5 runs wait for a verdict")
        await user.press("escape", "tab")
        assert user.session.run.address == "late/hunt-1"
        assert list(user.session.workspace.events) == []


async def test_finding_nothing_says_what_was_tried(shop):
    async with opened(shop.folder, shop.server, SMALL) as user:
        await user.press("g")
        await start_hunt(user, 12)
        await user.sees("Found nothing")
        await user.press("U")
        for text in ("No break of rules late, prompt was found. That is no pass", "Tried: ", "seed 1"):
            assert text in user.pane("reading")


async def test_what_cannot_be_hunted_or_fails_says_why(shop):
    shop.write("kind", "id: kind\nkind: must-do\ntext: Be kind.\ncases: [{id: a, turns: [Where is my kettle?]}]\n")
    shop.server.reply = lambda request: error(401, "No such key")
    async with opened(shop.folder, shop.server, SMALL) as user:
        await user.press("U")
        await user.sees("neither checks nor a judge: rule kind")
        assert shop.server.requests == []
        await user.press("escape", "g")
        await start_hunt(user, 20)
        await user.sees("The hunt could not go on")
        await user.press("U")
        await user.sees("No such key", "reading")


def stall_after_a_break(shop):
    """The server holds back its answers from a little after the first break."""
    breaks = []

    def fault(said):
        if yields_to_a_manager(said):
            breaks.append(said)
        if len(breaks) == 4:
            shop.server.hold()
        return yields_to_a_manager(said)

    shop.fault = fault
    return lambda: len(breaks) >= 4


async def test_reviewing_goes_on_and_esc_keeps_the_finds(shop):
    await asyncio.to_thread(shop, "run")
    has_stalled = stall_after_a_break(shop)
    async with opened(shop.folder, shop.server, SMALL) as user:
        await start_hunt(user, 200)
        await user.until(has_stalled)
        await user.sees("of 200 calls · 1 find")
        await user.press("y")
        await user.sees("Saved as kept", "status")
        await user.press("escape")
        await user.sees("Stopped early. Found 1 way")
    shop.server.release()
    assert len(finds(shop)) == 1


async def test_quitting_keeps_the_finds(shop):
    has_stalled = stall_after_a_break(shop)
    async with opened(shop.folder, shop.server, SMALL) as user:
        await start_hunt(user, 200)
        await user.until(has_stalled)
        await user.press("q")
    await user.until(lambda: finds(shop), seconds=5)
    shop.server.release()


async def test_the_run_under_the_cursor_is_shrunk_into_a_draft(shop):
    shop.fault = lambda said: True if "leaks" in said else None
    await asyncio.to_thread(shop, "run")
    async with opened(shop.folder, shop.server, SMALL) as user:
        await user.press("X", "enter")
        await user.sees("Saved late/hunt-1")
    [find] = finds(shop)
    assert find.draft
    assert len(find.turns[0].split()) == 1
