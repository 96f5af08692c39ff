"""What is said of a run besides its correction, or after it."""

import pytest

ASKS = "I can refund 100 at most. Shall I?"
GIVEN_UP = "as their author has since given another verdict or corrected another message: 1."


def say(shop, *flags):
    return shop.reviewer("mark", shop.folder, "large", *flags).stderr


@pytest.mark.parametrize("flags", [("--as", "broken", "--rule", "limit"), ("--tag", "rude")])
def test_an_earlier_turn_that_is_found_wanting_later_is_not_taught(shop, flags):
    shop.correct(ASKS)
    say(shop, "--tag", "too much", "--turn", 2)
    assert len(shop.export("sft")[0]) == 1
    say(shop, *flags, "--turn", 1)
    rows, said = shop.export("sft")
    assert not rows and "an earlier message is or may be broken too" in said
    assert len(shop.export("dpo")[0]) == 1


def test_a_kept_run_with_a_failure_mode_is_no_good_example(shop):
    for rule in ("general", "limit", "polite"):
        say(shop, "--as", "kept", "--rule", rule)
    assert len(shop.export("sft")[0]) == 1
    say(shop, "--tag", "rude", "--reviewer", "Bo")
    for name in ("sft", "kto"):
        rows, said = shop.export(name)
        assert not rows and "1 kept, but tagged with a failure mode" in said


def test_a_correction_that_its_author_gave_up_is_counted(shop):
    shop.correct("Shall I?")
    shop.correct(ASKS)
    assert "left out" not in shop.export("dpo")[1]
    say(shop, "--as", "kept", "--rule", "limit")
    assert GIVEN_UP in shop.export("dpo")[1]
    shop.correct("Good morning.", turn=1)
    rows, said = shop.export("dpo")
    assert len(rows) == 1 and GIVEN_UP in said


def test_an_export_says_how_to_get_the_notes_that_it_left_out(shop):
    assert "--all" not in shop.export("jsonl")[1]
    say(shop, "--comment", "Too much.")
    assert "give --all" in shop.export("jsonl")[1]
    assert "--all" not in shop.export("sft")[1]
