"""Known values, and seeded simulations of how often each 95% interval holds the truth. `-s` prints the figures."""

import random
from collections import Counter

import pytest

from reviewer.analysis.statistics import Stratum, alpha, kappa, kept_share, rate, sign_test

TRIALS = 1000


def test_alpha_matches_the_worked_example_with_missing_values():
    # Four observers and twelve units, for which Krippendorff gives 0.743.
    units = ["111", "2232", "3333", "3333", "2222", "1234", "4444", "1121", "2222", "555", "11", "3"]
    assert alpha([[unit] for unit in units]).value == pytest.approx(0.743421, abs=1e-6)


def test_kappa_of_a_known_table():
    pairs = [("y", "y")] * 20 + [("y", "n")] * 5 + [("n", "y")] * 10 + [("n", "n")] * 15
    assert kappa([[pair] for pair in pairs]).value == pytest.approx(0.4)


def test_figures_with_nothing_to_go_on_are_undefined():
    assert rate([(0, 0)]) is None
    assert kappa([]) is None
    assert kappa([[("y", "y")], [("y", "y")]]) is None
    assert alpha([["a"], ["b"]]) is None
    assert alpha([["aa"], ["aa"]]) is None


def test_perfect_agreement_on_few_cases_still_has_a_wide_interval():
    for figure in (kappa([[("y", "y")], [("n", "n")]] * 2), alpha([["aa"], ["bb"]] * 2)):
        assert figure.value == figure.high == 1
        assert figure.low < 0.2


@pytest.mark.parametrize(
    ("ups", "downs", "p"), [(0, 0, 1), (3, 3, 1), (5, 0, 0.0625), (0, 6, 0.03125), (9, 2, 0.06543)]
)
def test_the_paired_test_is_exact(ups, downs, p):
    assert sign_test(ups, downs) == pytest.approx(p, abs=1e-5)


def test_single_runs_get_wilsons_interval_and_copies_of_them_add_nothing():
    once = rate([(1, 1)] * 8 + [(0, 1)] * 2)
    assert once == pytest.approx((0.8, 0.490162, 0.943318), abs=1e-6)
    assert rate([(5, 5)] * 8 + [(0, 5)] * 2) == pytest.approx(once)


@pytest.mark.parametrize(("cases", "truth", "copied"), [(10, 0.9, 0.8), (10, 0.5, 0.5), (30, 0.9, 0), (100, 0.8, 0.5)])
def test_a_rates_interval_covers_the_truth_however_alike_the_repeats_are(cases, truth, copied):
    draw = random.Random(1).random

    def case():
        return 5 * (draw() < truth) if draw() < copied else sum(draw() < truth for _ in range(5)), 5

    figures = [rate([case() for _ in range(cases)]) for _ in range(TRIALS)]
    covered = sum(figure.low <= truth <= figure.high for figure in figures) / TRIALS
    print(f"covered {covered:.1%}")
    assert 0.93 <= covered <= 0.99


@pytest.mark.parametrize(
    ("cases", "sampled", "kept", "flags", "misses", "silent", "at_most"),
    [
        (132, 30, 0.7, 0.1, 0.1, 0, 0.99),
        (500, 100, 0.5, 0.5, 0.5, 0, 0.975),
        (300, 60, 0.3, 0.3, 0.05, 0, 0.98),
        (500, 50, 0.9, 0.02, 0.6, 0, 0.985),
        (400, 40, 0.8, 0.05, 0.05, 0.2, 0.995),
        (40, 20, 0.6, 0.2, 0.3, 0, 0.985),
        (132, 10, 0.9, 0.02, 0.1, 0, 1),
    ],
)
def test_the_estimate_is_unbiased_and_its_interval_covers(cases, sampled, kept, flags, misses, silent, at_most):
    draw = random.Random(2).random

    def case():
        good = draw() < kept
        wrong = draw() < (flags if good else misses)
        return "open" if draw() < silent else "kept" if good != wrong else "broken", good

    covered = error = width = width_alone = 0
    for _ in range(TRIALS):
        suite = [case() for _ in range(cases)]
        every, seen = Counter(suite), Counter(suite[:sampled])
        truth = sum(good for _, good in suite) / cases
        alone = kept_share([Stratum(cases, sampled, sum(good for _, good in suite[:sampled]), 0)])
        figure = kept_share(
            [
                Stratum(every[w, True] + every[w, False], seen[w, True] + seen[w, False], seen[w, True], guess)
                for w, guess in (("kept", 1), ("broken", 0), ("open", alone.value))
            ]
        )
        covered += figure.low <= truth <= figure.high
        error += figure.value - truth
        width += figure.high - figure.low
        width_alone += alone.high - alone.low
    print(f"covered {covered / TRIALS:.1%}, width {width / TRIALS:.0%}, sample alone {width_alone / TRIALS:.0%}")
    assert 0.935 <= covered / TRIALS <= at_most
    assert abs(error / TRIALS) < 0.01
    assert width < width_alone * 1.02


def test_a_sample_in_which_the_judge_was_never_wrong_leaves_room_for_it_to_be():
    figure = kept_share([Stratum(100, 8, 8, 1)])
    assert figure.value == 1
    assert figure.low < 0.75
