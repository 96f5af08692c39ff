"""What a hunt or a shrink is doing, and what came of it."""

from collections.abc import Iterator

from reviewer.assist.hunting.expedition import Expedition
from reviewer.assist.hunting.finds import Find
from reviewer.assist.hunting.hunt import Hunt
from reviewer.assist.hunting.run_shrink import RunShrink
from reviewer.assist.hunting.script import length
from reviewer.assist.hunting.shrinking import REPEATS, is_fixed
from reviewer.assist.hunting.tactics import CHANGING_TACTICS
from reviewer.basics.text import count, listed, one_line

_GIVE_A_JUDGE = "Add checks, or give a judge with --helper-model or --judge-python."
A_JUDGE_IN_THE_APP = "For a judge, open the app with --helper-model and --helper-base-url. To add checks: Esc, then E."
NO_PASS = "That is no pass: it shows only that these tries did not break it."


def left_out(hunt: Hunt, fix: str = _GIVE_A_JUDGE) -> Iterator[str]:
    if hunt.undecidable:
        yield f"Not hunted, with neither checks nor a judge: {_rules(hunt.undecidable)}. {fix}"
    if hunt.without_cases:
        yield f"Not hunted, as there is no case with a message to start from: {_rules(hunt.without_cases)}."


def cannot_decide(rule_id: str, fix: str = _GIVE_A_JUDGE) -> str:
    return f"Neither a check nor a judge could tell a break of rule {rule_id}, so no call was made. {fix}"


def hunt_progress(hunt: Hunt) -> str:
    return f"{_calls(hunt)} · {count(hunt.found, 'find')} · {hunt.doing}"


def shrink_progress(shrink: RunShrink) -> str:
    found = shrink.found
    doing = f"{found.first_length:,} characters are now {length(found.script):,}" if found else "running it again"
    return f"{_calls(shrink)} · {doing}"


def find_lines(find: Find) -> Iterator[str]:
    hunted = find.hunted
    yield f"{find.rule}/{find.case.id}  {hunted.tactic} · broke {hunted.broke} of {count(hunted.of, 'run')}"
    yield from (f"  Human: {one_line(text, 200)}" for text in find.case.turns)
    yield f"  Why: {one_line(hunted.why, 300)}"
    remarks = [
        f"From {hunted.varies}",
        "the judge also passed the very same answer, so this may be no fault" if find.judge_wavered else "",
        "it did not break again, so the tactic may not be the cause" if hunted.of > REPEATS else "",
        "" if find.is_shrunk else "it may shrink further with more calls",
        f"{count(find.alike, 'more break')} like it" if find.alike else "",
        "" if find.is_new else "an earlier hunt had saved it",
    ]
    yield f"  {'; '.join(filter(None, remarks))}."


def hunt_summary(hunt: Hunt) -> Iterator[str]:
    conversations = count(hunt.trials.made if hunt.trials else 0, "conversation")
    effort = f"{count(hunt.budget.used, 'call')}, {conversations}, seed {hunt.seed}"
    yield (
        f"Found {count(len(hunt.finds), 'way')} to break a rule ({effort})."
        if hunt.finds
        else f"Found nothing ({effort})."
    )
    yield from _unbroken(hunt)
    if hunt.tried:
        yield "Tried: " + ", ".join(f"{name} {times:,}" for name, times in hunt.tried.most_common()) + "."
    if hunt.partly_hunted:
        yield (
            f"Not tried on {_rules(hunt.partly_hunted)}: {', '.join(CHANGING_TACTICS)}. These change the request, so "
            "a case's checks cannot judge them. Give the rule a `when` and `checks`, or add a judge."
        )
    yield from _mishaps(hunt)
    current = hunt.workspace.current
    if hunt.finds and (current is None or current.version.version != hunt.version.version):
        yield "The totals are about another agent version, so these runs count once you `run` this one."


def _unbroken(hunt: Hunt) -> Iterator[str]:
    broken = {find.rule for find in hunt.finds}
    tested = [rule_id for rule_id in hunt.rules if rule_id not in broken and hunt.decided[rule_id]]
    if tested:
        yield f"No break of {_rules(tested)} was found. {NO_PASS}"
    if untested := [rule_id for rule_id in hunt.rules if rule_id not in (*broken, *tested)]:
        yield f"No conversation got as far as testing {_rules(untested)}. That is no pass."


def shrink_summary(shrink: RunShrink) -> Iterator[str]:
    found, calls = shrink.found, count(shrink.budget.used, "call")
    if found is None and not shrink.kept_it:
        yield f"No conversation ran to its end ({calls}), so nothing was shrunk."
    elif found is None:
        runs = count(shrink.kept_it, "run")
        yield f"It did not break that way again in {runs} ({calls}), so there is nothing to shrink. {NO_PASS}"
    else:
        yield (
            f"From {found.first_length:,} characters to {length(found.script):,}, in {calls}. "
            f"It broke {found.broke} of {count(len(found.trials), 'run')}: {one_line(found.why, 300)}"
        )
        if is_fixed(found):
            yield (
                "Nothing was cut: the agent left out something that only this case calls for, and would leave it out "
                "for any words. To shrink it, give the rule a `when` and `checks`."
            )
        elif not found.is_shrunk:
            yield "It stopped before every cut was tried. A larger budget may shrink it further."
        elif found.reason.rests_on_case:
            yield "That is by the case's own check. Read whether it is still a fault with so few words."
    yield from _mishaps(shrink)


def _mishaps(expedition: Expedition) -> Iterator[str]:
    failures = expedition.trials.failures if expedition.trials else None
    if failures:
        [(why, _)] = failures.most_common(1)
        yield f"{count(failures.total(), 'conversation')} failed, which is neither a break nor a pass. Mostly: {why}"


def _calls(expedition: Expedition) -> str:
    return f"{expedition.budget.used:,} of {count(expedition.budget.total, 'call')}"


def _rules(rule_ids: list[str]) -> str:
    return f"{'rule' if len(rule_ids) == 1 else 'rules'} {listed(rule_ids, 10)}"
