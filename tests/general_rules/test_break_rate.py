"""How often a general rule is broken: the interval, and the sentences."""

import random

import pytest

from reviewer.analysis.break_rate import break_rate
from reviewer.model.address import CaseAddress
from reviewer.model.totals.tally import Tally
from reviewer.presentation import tally_text

VERDICTS = {"k": "kept", "b": "broken", "-": "na", "?": "unsure", "d": "disputed", ".": None}


def tally_of(cases, is_complete=True):
    """A word for each case, with a letter for each run."""
    tally = Tally()
    for number, case in enumerate(cases.split()):
        tally.set_case(CaseAddress.of("r", str(number)), tuple(VERDICTS[letter] for letter in case))
    tally.is_complete = is_complete
    return tally


def test_with_one_run_to_a_case_the_interval_is_wilsons():
    assert break_rate(tally_of("b " * 29 + "k " * 60 + "- . ? d")) == pytest.approx((0.3258, 0.2374, 0.4287), abs=1e-4)


def test_repeats_that_all_go_one_way_count_as_one_run():
    assert break_rate(tally_of("bbbbb " * 3 + "kkkkk " * 7)) == pytest.approx(break_rate(tally_of("b " * 3 + "k " * 7)))


@pytest.mark.parametrize(
    ("cases", "said"),
    [
        ("", "No runs yet."),
        ("-", "Does not apply to the one run."),
        ("-- -", "Applies to none of the 3 runs."),
        (". -", "Not decided yet in the one run it applies to, by people's verdicts."),
        (".. -", "Not decided yet in any of the 2 runs it applies to, by people's verdicts."),
        (
            "b -",
            "Broken in the one run it applies to, by people's verdicts. "
            "One decided run is too few to say how often it breaks.",
        ),
        (
            "b b . .",
            "Broken in 2 of the 4 runs it applies to, by people's verdicts. 2 runs are undecided: 2 not reviewed. "
            "Only breaks are decided so far, which does not say how often it breaks.",
        ),
        (
            "k k .?d",
            "Kept so far in 2 of the 5 runs it applies to, by people's verdicts. "
            "3 runs are undecided: 1 not reviewed, 1 unsure, 1 disputed. "
            "In more runs like these, expect up to 66% to break it.",
        ),
        (
            "b " * 29 + "k " * 60 + "- " * 11,
            "Broken in 29 of the 89 runs it applies to, by people's verdicts. Of the 89 decided, 33% broke it. "
            "In more runs like these, expect 23% to 43% to break it.",
        ),
        (
            "b " + "k " * 999,
            "Broken in 1 of the 1,000 runs it applies to, by people's verdicts. Of the 1,000 decided, under 1% broke "
            "it. In more runs like these, expect 0% to 0.6% to break it.",
        ),
    ],
    ids=lambda value: value[:12],
)
def test_the_sentences(cases, said):
    assert tally_text.summary(tally_of(cases), "people") == said


def test_a_tally_that_is_not_complete_claims_only_the_breaks_found():
    assert tally_text.summary(tally_of("k k", is_complete=False), "checks") == "Still counting."
    assert tally_text.summary(tally_of("k b", is_complete=False), "checks") == "Still counting: broken in 1 run so far."


def simulated_case(draw, runs, rate, likeness):
    """`likeness` is the correlation between two runs of the case."""
    weight = 1 / likeness - 1
    chance = draw.betavariate(rate * weight, (1 - rate) * weight)
    return "".join("b" if draw.random() < chance else "k" for _ in range(draw.choice(runs)))


@pytest.mark.parametrize(
    ("cases", "runs", "rate", "likeness"),
    [
        (100, [1], 0.3, 0.5),
        (50, [2], 0.3, 0.5),
        (30, [5], 0.1, 0.8),
        (30, [5], 0.1, 0.05),
        (10, [10], 0.3, 0.5),
        (40, [1, 1, 2, 20], 0.2, 0.5),
        (100, [3], 0.02, 0.5),
    ],
)
def test_the_interval_holds_the_true_rate(cases, runs, rate, likeness):
    draw, covered, covered_if_independent = random.Random(1), 0, 0
    for _ in range(1000):
        drawn = [simulated_case(draw, runs, rate, likeness) for _ in range(cases)]
        found, naive = break_rate(tally_of(" ".join(drawn))), break_rate(tally_of(" ".join("".join(drawn))))
        covered += found.low <= rate <= found.high
        covered_if_independent += naive.low <= rate <= naive.high
    print(f"\n{cases} cases of {runs}, {rate:.0%}, {likeness}: {covered / 10}% ({covered_if_independent / 10}%)")
    assert covered >= 925
