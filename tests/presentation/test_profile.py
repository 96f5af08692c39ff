import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewer.presentation.differences import differences
from reviewer.presentation.hints import sources
from reviewer.presentation.profile_lines import profile_lines
from reviewer.tui.drawing.pieces import Block, Piece, safe
from reviewer.tui.drawing.wrapping import WrappedBlock, width_of


def changed(before, after, **more):
    return [(x.mark, x.key + x.text.rstrip(","), x.was) for x in profile_lines(before, after, **more) if x.mark != " "]


def test_added_changed_and_removed_values_are_marked():
    before = {"a": 1, "gone": True, "list": ["x", "y"], "inner": {"b": None}, "flag": 1}
    after = {"a": 2, "list": ["y", "z"], "inner": {"b": "now"}, "flag": True, "new": None}
    assert changed(before, after) == [
        ("~", '"a": 2', "1"),
        ("+", '"z"', ""),
        ("-", '"x"', ""),
        ("~", '"b": "now"', "null"),
        ("~", '"flag": true', "1"),
        ("+", '"new": null', ""),
        ("-", '"gone": true', ""),
    ]


def test_an_emptied_or_reordered_list_shows_what_it_was():
    assert changed({"l": ["x"]}, {"l": []}) == [("~", '"l": []', '["x"]')]
    assert changed({"l": [1, 2]}, {"l": [2, 1]}) == [("~", '"l": [', "[1, 2]")]


def test_a_first_profile_is_compared_with_a_blank_one():
    assert changed(None, {"a": None, "l": [], "o": {"x": None}, "b": 0}) == [("~", '"b": 0', "null")]


def test_an_unfinished_profile_removes_nothing_and_closes_nothing():
    lines = profile_lines({"l": ["x"], "later": 1}, {"l": []}, unfinished=True)
    assert [(line.mark, line.key + line.text) for line in lines] == [(" ", "{"), (" ", '"l": [')]


@pytest.mark.parametrize(
    ("value", "words", "found"),
    [
        (3, "for three years, since 2013", ["three"]),
        (3, "thirty-three, 13, 3.5 or 3,000", []),
        (25, "Twenty-five people", ["Twenty-five"]),
        (80000, "80k, or 80,000, or eighty thousand", ["80k", "80,000", "eighty thousand"]),
        (80000, "between 80 and 95k", ["80"]),
        (2.5, "about 2,5 days", ["2,5"]),
        (12, "a dozen", ["dozen"]),
        ("Go", "Django, and go", ["go"]),
        ("C++", "c++ or C", ["c++"]),
        ("onsite", "it is on-site", ["on-site"]),
        ("Managing the budget", "she manages our budget", ["manages", "budget"]),
        ("Senior Engineer", "an engineer", []),
        ("東京", "勤務地は東京です", ["東京"]),
    ],
)
def test_hints_find_the_humans_words(value, words, found):
    assert [words[start:end] for start, end in sources(value, words)] == found


def test_replies_differ_by_words_at_any_length():
    for common in ("", "word " * 5000):
        texts = [common + "the red door" + common[::-1], common + "the blue door" + common[::-1]]
        assert [[text[a:b] for a, b in spans] for text, spans in zip(texts, differences(texts), strict=True)] == [
            ["red"],
            ["blue"],
        ]


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.text("ab \n\t\x1b界é🙂", max_size=80), st.integers(2, 20))
def test_wrapping_loses_no_character_and_overflows_no_line(text, width):
    wrapped = WrappedBlock(Block((Piece(text[:7]), Piece(text[7:], "bold"))), width)
    lines = [wrapped.line(number) for number in range(len(wrapped.lines))]
    assert "".join("".join(piece.text for line in lines for piece in line).split()) == "".join(safe(text).split())
    assert all(width_of(line) <= width for line in lines)
