"""The keys that it takes to give each shipped run a verdict. The verdicts are a script's, on a scratch copy."""

import asyncio
import shutil
from collections import Counter
from random import Random

from benchmarks.support import stores
from benchmarks.support.figure import Figure
from reviewer.basics.records import digest, new_id
from reviewer.review.marking import judged_with
from reviewer.workspace.workspace import Workspace
from tests.support.app import SMALL, WIDE, opened

KEYS_A_RUN = {SMALL: 0.7, WIDE: 0.5}  # the targets, for five repeats


async def review(suite, size, groups):
    """The keys pressed, by case. With groups, no verdict is given until each of its replies has been on screen."""
    pressed = Counter()
    async with opened(suite, size=size, reviewer="script") as user:
        session = user.session
        while session.queue.left:
            key = "n" if session.workspace.suggestions.verdict(session.run, "checks") == "broken" else "y"
            pressed[session.run.address] += 1
            assert pressed[session.run.address] < 1000, f"The keys do nothing:\n{user.screen}"
            await user.press((key_to_read_on(user) or key.upper()) if groups else key)
    result = Workspace(suite).totals.of_suite()
    assert result.reviewed == result.runs
    return pressed


def key_to_read_on(user):
    """A group's key scrolls on by itself until all is read. A run that stands alone is paged through."""
    session, transcript = user.session, user.app.screen.conversation.transcript
    unread = transcript.unread()
    if not unread or len(judged_with(session.workspace, session.run)) > 1:
        return None
    return "pageup" if unread[0] < transcript.scroll_y else "space"


def shipped(bench):
    folder = shutil.copytree(stores.EXAMPLE, bench.folder() / "suite", ignore=shutil.ignore_patterns("review"))
    for rule in (folder / "rules").iterdir() if bench.quick else ():
        if not rule.name.startswith("07"):
            rule.unlink()
    return folder


def runs_by_case(suite):
    return {case.address: case.runs for rule in Workspace(suite).totals.of_suite().rules for case in rule.cases}


def run_again(suite):
    """Stores every run again as a later version's, a tenth of them with another reply. Returns how many those are."""
    workspace = Workspace(suite)
    runs = [workspace.run(run.id) for runs in runs_by_case(suite).values() for run in runs]
    changed = Random(0).sample(range(len(runs)), -(-len(runs) // 10))
    for place in changed:
        run, more = runs[place], f" Change {place}."
        turns = [turn.model_copy(update={"reply": turn.reply + more}) for turn in run.turns]
        last = run.messages[-1] | {"content": run.messages[-1]["content"] + more}
        runs[place] = run.model_copy(update={"turns": turns, "messages": [*run.messages[:-1], last]})
    later = {run.agent: workspace.agent(run.agent).model_copy(update={"version": digest(run.agent)}) for run in runs}
    again = [run.model_copy(update={"id": new_id(), "agent": later[run.agent].version}) for run in runs]
    workspace.add_runs(again, later.values())
    return len(changed)


def agreeing(bench):
    """Made-up repeats with one profile but five different replies. One turn in ten takes the other route."""
    workspace = Workspace(stores.suite(bench, bench.size(10, 1), bench.size(3, 1)))
    stores.add_runs(workspace, 5, more_profile={"role": None, "minExperienceYears": None, "skills": []})
    return workspace


def measure(bench):
    runs = {address: len(runs) for address, runs in runs_by_case(shipped(bench)).items()}
    fives = [address for address in runs if runs[address] == 5]
    for size in bench.size([SMALL, WIDE], [SMALL]):
        for groups in bench.size([False, True], [True]):
            suite, how = shipped(bench), f"{size[0]}x{size[1]}, {'with' if groups else 'without'} groups"
            pressed = asyncio.run(review(suite, size, groups))
            yield Figure(f"{how}: all runs, against a key each", pressed.total(), sum(runs.values()), "keys")
            spent, target = sum(pressed[address] for address in fives), KEYS_A_RUN[size] if groups else None
            yield Figure(f"{how}: the {len(fives)} cases of five repeats", spent, 5 * len(fives), "keys", target)
            changed = run_again(suite)
            pressed = asyncio.run(review(suite, size, groups))
            yield Figure(f"{how}: after a re-run, against the changed tenth", pressed.total(), changed, "keys", goal=1)
        workspace = agreeing(bench)
        pressed = asyncio.run(review(workspace.folder, size, groups=True))
        yield Figure(f"{how}: made-up repeats that mostly agree", pressed.total(), len(workspace.summaries), "keys")
