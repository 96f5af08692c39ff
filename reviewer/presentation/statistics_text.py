"""The figures behind a run, a rule and a suite, each with what it means."""

from collections.abc import Iterator

from reviewer.basics.text import count, percent
from reviewer.model.run import Run
from reviewer.model.totals.results import RuleResult, SuiteResult
from reviewer.presentation import certainty, hunted_notes, phrases, tally_text

_MOST_REPEATS = 8
_MOST_TURNS = 12
_SOURCES = {
    "logprobs": "Measured: the odds that the model gave that choice against the other one (its log-probabilities).",
    "stated": "By its own account: the agent wrote that number itself, so it may be far off.",
}


def of_rule(result: RuleResult) -> Iterator[str]:
    if result.is_general:
        yield tally_text.summary(result.tally, "people")
        yield certainty.LIKELY
    else:
        yield f"{phrases.score(result)}. {certainty.bound(result)}".rstrip()
    if result.cases_kept and not result.is_general:
        yield (
            "A few cases can all go well by luck, so that is the worst that the results leave open, and no forecast. "
            "A limit made this way is right at least 19 times in 20 (a one-sided 95% bound)."
        )
    yield "A case is decided once one of its runs is found broken, or all of them are found kept."
    yield "A rule is lightly tested from 1 decided case, tested from 10, and well tested from 29."


def of_repeats(suite: SuiteResult) -> Iterator[str]:
    yield "An agent may answer differently each time, so a case is run several times."
    # While a general rule waits for verdicts, runs found broken are decided and those that will be kept are not.
    waits = any(rule.is_general and (rule.tally.open or not rule.tally.is_complete) for rule in suite.rules)
    chances = [] if waits else suite.pass_k[:_MOST_REPEATS]
    if not chances:
        yield "Once runs have their verdicts, this shows how often several in a row all keep the rules."
        return
    yield "How often so many runs of a case in a row all keep the rules (pass^k), over all decided cases:"
    yield " · ".join(f"{count(runs, 'run')}: {percent(chance)}" for runs, chance in enumerate(chances, 1))
    if suite.hunted_cases:
        yield hunted_notes.left_out(suite.hunted_cases)


def of_confidence(run: Run) -> Iterator[str]:
    turns = [(number, turn, turn.confidence) for number, turn in enumerate(run.turns, 1) if turn.confidence is not None]
    if not turns:
        yield "This run does not show how sure the agent was."
        return
    yield "In each turn the agent chooses whether to hand the conversation over to a person."
    for number, turn, confidence in turns[:_MOST_TURNS]:
        choice = "hand over" if turn.route == "person" else "go on by itself"
        yield f"Turn {number}: {percent(confidence)} sure that it should {choice}."
    if len(turns) > _MOST_TURNS:
        yield f"And {count(len(turns) - _MOST_TURNS, 'more turn')}."
    sources = {turn.confidence_from for _, turn, _ in turns}
    yield from (meaning for source, meaning in _SOURCES.items() if source in sources)
