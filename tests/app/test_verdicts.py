import json

import pytest
from tinydb import TinyDB

from reviewer.review.marking import Mark, mark
from tests.support.app import SMALL, WIDE, opened
from tests.support.suites import add_run, rewrite


@pytest.mark.parametrize("size", [SMALL, WIDE])
async def test_a_key_saves_the_verdict_and_moves_on(suite, workspace, size):
    wrong, right = add_run(workspace, guests=4), add_run(workspace)
    async with opened(suite, size=size) as user:
        await user.sees("Checks suggest broken: profile.guests is 4, expected null")
        assert "0 of 2 runs reviewed" in user.screen
        await user.press("n")
        [file] = (suite / "review/verdicts").iterdir()
        with TinyDB(file) as db:
            assert [(doc["run"], doc["verdict"], doc["reviewer"]) for doc in db.table("verdicts")] == [
                (wrong.id, "broken", "tester")
            ]
        assert user.session.run.id == right.id
        await user.press("s")
        await user.sees("Nothing is left")
        await user.press("y")
        await user.sees("not on a run")
    async with opened(suite, size=size) as user:
        assert "2 of 2 runs reviewed" in user.screen
        assert "✗ ?" in user.pane("tree")


async def test_undo_reaches_into_an_earlier_sitting(suite, workspace, stored):
    run = add_run(workspace)
    async with opened(suite) as user:
        await user.press("y")
    async with opened(suite) as user:
        await user.press("u")
        assert (user.session.run.id, stored(run).verdict) == (run.id, None)
        await user.press("u")
        await user.sees("nothing of yours to undo")
        await user.press("H")
        await user.sees("✓ kept · tester")
        await user.sees("undone at")


async def test_a_comment_is_not_taken_for_keys_and_joins_the_verdict(suite, workspace, stored):
    first, second = add_run(workspace, guests=4), add_run(workspace)
    async with opened(suite) as user:
        await user.press("c", *"nay", "enter")
        assert stored(first).verdict is None
        await user.press("n", "c", *"ok", "tab", "space", "enter")
    assert stored(first).opinions["tester"].comment == "nay\nok"
    assert not stored(second).comments


async def test_a_verdict_that_cannot_be_saved_says_so_and_stays(suite, workspace, stored):
    run, _ = add_run(workspace, guests=4), add_run(workspace)
    obstacle = suite / "review/verdicts"
    obstacle.write_text("")
    async with opened(suite, size=SMALL) as user:
        await user.press("n")
        await user.sees("Not saved")
        assert user.session.run.id == run.id and "0 of 2 runs reviewed" in user.screen
        await user.press("c", *"mine", "enter")
        await user.sees("Comment mine")
        obstacle.unlink()
        await user.press("enter", "n")
    assert (stored(run).verdict, stored(run).opinions["tester"].comment) == ("broken", "mine")


async def test_a_failed_run_takes_no_verdict_and_an_invalid_one_does(suite, workspace, stored):
    add_run(workspace, status="failed")
    invalid = add_run(workspace, "2/angry", status="invalid", reply="I would rather not.")
    async with opened(suite) as user:
        assert "I would rather not." in user.pane("transcript")
        await user.sees("Checks suggest broken: no valid turn")
        await user.press("n", "g", "j", "j")
        assert "The server is down." in user.pane("transcript")
        await user.press("y")
        await user.sees("nothing to judge. Run the case again.")
    assert stored(invalid).verdict == "broken"


async def test_the_odd_one_out_comes_first_and_one_key_judges_the_rest(suite, workspace, stored):
    same = [add_run(workspace, reply=reply) for reply in ("How many are you?", "How many are you?", "How many come?")]
    odd = add_run(workspace, guests=2)
    async with opened(suite) as user:
        assert user.session.run.id == odd.id and "the odd one out" in user.session.queue.why(user.session.run)
        await user.press("n")
        transcript = user.pane("transcript")
        assert transcript.count("How many are you?") == 1 and "Run 3 said instead How many come?" in transcript
        marked = [s.text for line in user.strips for s in line if s.style and s.style.underline]
        assert marked == ["are you", "come"]
        await user.press("Y")
        assert [stored(run).opinions["tester"].via for run in same] == ["group"] * 3
        await user.press("u")
    assert [stored(run).verdict for run in (*same, odd)] == [None, None, None, "broken"]


async def test_a_group_waits_until_every_reply_has_been_on_screen(suite, workspace, stored):
    runs = [add_run(workspace, reply=f"Reply {word}. " + "More words. " * 12) for word in ("one", "two", "three")]
    async with opened(suite, size=SMALL) as user:
        shown = user.screen
        assert "Reply three" not in shown
        await user.press("Y")
        await user.sees("not been on screen")
        while stored(runs[0]).verdict is None:
            shown += user.screen
            await user.press("Y")
        assert "Reply two" in shown and "Reply three" in shown
    assert {stored(run).verdict for run in runs} == {"kept"}


async def test_a_group_verdict_spares_a_run_that_was_judged_by_itself(suite, workspace, stored):
    rude, polite, _ = (add_run(workspace, reply=reply) for reply in ("Go away.", "Welcome.", "Hello."))
    async with opened(suite) as user:
        await user.press("n", "Y")
    assert (stored(rude).verdict, stored(polite).verdict) == ("broken", "kept")


async def test_a_fault_can_be_named_and_another_rule_blamed(suite, workspace, stored):
    run = add_run(workspace, "1/hard", guests=[3, 12])
    async with opened(suite) as user:
        await user.press("b", "2", "enter")
        assert (stored(run, "2").verdict, stored(run).verdict) == ("broken", None)
        await user.press("F", "tab", "tab", "space", "enter", "g", "J", "J")
        await user.sees("Also broken in 1 run")
    verdict = stored(run).opinions["tester"]
    assert (verdict.verdict, verdict.turn, verdict.field) == ("broken", 1, "profile.guests")


async def test_a_wrong_test_leaves_the_totals_until_it_is_put_back(suite, workspace, reviewer):
    add_run(workspace)

    def cases():
        return json.loads(reviewer("status", suite, "--json").stdout)["rules"][0]["of"]

    async with opened(suite) as user:
        await user.press("!", "enter")
        await user.sees("Give a reason")
        await user.type("Too vague")
        await user.press("enter")
        assert (cases(), user.session.queue.left) == (1, 0)
        await user.sees("Too vague")
        await user.press("!")
        assert (cases(), user.session.queue.left) == (2, 1)


async def test_rewording_on_disk_makes_a_verdict_stale_until_it_is_undone(suite, workspace):
    mark(workspace, [Mark(add_run(workspace), "kept")])
    file = suite / "rules/1-guests.yaml"
    async with opened(suite) as user:
        rewrite(file, "stays null until", "is null until")
        await user.sees("Easy ~", "tree")
        await user.press("tab")
        await user.sees("Judged before a rewording")
        await user.press("H")
        await user.sees("The rule then read: The number of guests stays null")
        await user.press("escape")
        rewrite(file, "is null until", "stays null until")
        await user.sees("1 of 1 run reviewed")


async def test_after_a_new_version_only_changed_outputs_come_up(suite, workspace):
    mark(workspace, [Mark(add_run(workspace), "kept")])
    add_run(workspace, agent="second", confidence=0.5)
    changed = add_run(workspace, agent="second", reply="Something new.")
    async with opened(suite) as user:
        assert (user.session.run.id, user.session.queue.left) == (changed.id, 1)
        assert "✓'" in user.pane("tree")


async def test_a_dispute_from_another_process_shows_up_and_can_be_settled(suite, workspace, stored):
    run = add_run(workspace)
    async with opened(suite) as user:
        await user.press("y")
        mark(workspace, [Mark(run, "broken", "command", reviewer="other")])
        await user.sees("≠", "tree")
        await user.press("A")
        await user.sees("People")
        await user.press("d")
        await user.sees("Disputed: S settles it")
        await user.press("S", "space", "enter")
    assert stored(run).verdict == "broken" and len(stored(run).opinions) == 2


async def test_blind_mode_hides_others_and_machines_until_my_verdict(suite, workspace):
    run = add_run(workspace, guests=4)
    mark(workspace, [Mark(run, "broken", "command", "Made it up", reviewer="other")])
    async with opened(suite, blind=True) as user:
        assert user.session.run.id == run.id
        for keys in ([], ["H"], ["A"], ["K"], ["g"]):
            await user.press(*keys)
            assert not [
                word
                for word in ("✗", "Made it up", "suggest broken", "Kept in", "fails a check")
                if word in user.screen
            ]
        await user.press("/", *"made", "enter")
        await user.sees("Nothing matches")
        await user.press("escape", "tab", "y", "g", "j", "j")
        await user.sees("other: broken “Made it up”")
        await user.sees("Checks suggest broken")


async def test_export_writes_the_labelled_set_and_never_silently_replaces_a_file(suite, workspace, home):
    run, _ = add_run(workspace, guests=4), add_run(workspace)
    async with opened(suite) as user:
        await user.press("n", "x", "enter")
        await user.sees("Wrote 1 row")
        await user.press("x", "tab")
        await user.type("suite-labelled.jsonl")
        await user.press("enter")
        await user.sees("exists. Press Enter again")
    [line] = map(json.loads, (home / "suite-labelled.jsonl").read_text().splitlines())
    assert (line["run"], line["verdict"], line["verdicts"][0]["via"]) == (run.id, "broken", "app")


async def test_a_check_can_say_its_failure_in_words(suite, workspace):
    add_run(workspace, reply="When? How many?")
    check = "{path: reply, matches: '^[^?]*[?]$', fault: asks two questions}"
    rewrite(suite / "rules/1-guests.yaml", "{path: profile.guests, is: null}", check)
    async with opened(suite) as user:
        await user.sees("Checks suggest broken: reply asks two questions")
