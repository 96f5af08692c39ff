from reviewer.review.queue import Queue
from reviewer.workspace.workspace import Workspace
from tests.store.helpers import commit, git, only_file, say, verdicts
from tests.support.app import opened
from tests.support.suites import add_run


async def test_the_open_app_follows_a_stash_and_other_peoples_work(suite):
    git(suite, "init")
    commit(suite)
    other = Workspace(suite, reviewer="Bob")
    runs = [add_run(other, address) for address in other.cases for _ in range(2)]
    async with opened(suite, order="suite") as user:
        await user.press("y")
        git(suite, "stash", "--include-untracked")
        await user.press("j", "j", "j")
        await user.until(lambda: "of 6 runs reviewed" not in user.screen)
        git(suite, "stash", "pop")
        await user.sees("1 of 6 runs reviewed")
        say(other, runs[-1], "broken")
        await user.sees("2 of 6 runs reviewed")
    assert verdicts(Workspace(suite), runs) == ["kept", None, None, None, None, "broken"]


def test_checks_in_the_background_outlast_a_file_that_is_taken_away(suite, runs, monkeypatch):
    monkeypatch.setattr("reviewer.review.queue.CHECKED_AT_ONCE", 0)
    workspace = Workspace(suite)
    queue = Queue(workspace)
    assert queue.left == 3
    only_file(suite, "runs").unlink()
    queue.check_more()
    assert workspace.refresh() and queue.left == 0
