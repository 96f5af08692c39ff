import pytest
from openpyxl.comments import Comment

from reviewer.review.marking import Mark, mark
from tests.support.suites import add_run
from tests.team.books import opinions


def test_it_says_what_was_not_read_or_answered_and_what_was_overturned(suite, workspace, export, reviewer):
    answered, passed_over = add_run(workspace), add_run(workspace, guests=4)
    book = export()
    book.write(answered, verdict="kept", reviewer="Ada")
    said = reviewer("mark", suite, "--from", book.path).stderr
    assert "came back with no verdict: 1." in said
    assert "pop-up" not in said and "replace" not in said
    book.cell(passed_over, "Verdict").comment = Comment("It guesses.", "Ada")
    book.write(answered, verdict="broken")
    said = reviewer("mark", suite, "--from", book.path).stderr
    assert "Not read: the pop-up notes" in said
    assert "replace a different one by the same person: 1." in said


@pytest.mark.parametrize("seen", ["suggestion", "no suggestion", None])
def test_a_blind_row_is_no_blinder_than_an_earlier_verdict(suite, workspace, export, reviewer, seen):
    run = add_run(workspace)
    mark(workspace, [Mark(run, "kept", reviewer="Ada", in_view=seen)])
    book = export("--blind", "--all")
    book.write(run, verdict="broken", reviewer="Ada")
    reviewer("mark", suite, "--from", book.path)
    now = opinions(suite, run)["Ada"]
    assert (now.verdict, now.in_view) == ("broken", seen)
