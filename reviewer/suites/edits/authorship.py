"""Keeps authorship true through an edit: what a person changed is theirs, and the rest stays whose it was."""

from reviewer.model.suite import Author, Case, Rule


def credit_rule(old: Rule, new: Rule) -> Rule:
    """The edited rule, with its own and its cases' authors as they should now stand."""
    by_id = {case.id: case for case in old.cases}
    new_ids = {case.id for case in new.cases}
    gone = [case for case in old.cases if case.id not in new_ids]
    by_input = {case.input: case for case in gone}
    by_expectation = {case.expect: case for case in gone if case.expect}
    cases = [
        # A case under a new id is an old one renamed, if it says the same.
        credit_case(by_id.get(case.id) or by_input.get(case.input) or by_expectation.get(case.expect), case)
        for case in new.cases
    ]
    author = _author(old.written_by, new.written_by, _reworded(old.text, new.text))
    return new.model_copy(update={"written_by": author, "cases": cases})


def credit_case(old: Case | None, new: Case) -> Case:
    author: Author = "person"
    expect_by: Author = "person"
    if old is not None:
        author = _author(old.written_by, new.written_by, (old.turns, old.context) != (new.turns, new.context))
        was, stated = old.expect_by or old.written_by, new.expect_by or new.written_by
        expect_by = _author(was, stated, _reworded(old.expect, new.expect)) if new.expect else new.expect_by or author
    if (author, expect_by) == (new.written_by, new.expect_by or new.written_by):
        return new
    return new.model_copy(update={"written_by": author, "expect_by": None if expect_by == author else expect_by})


def _author(was: Author, stated: Author, changed: bool) -> Author:
    """An edit that names another author is taken at its word."""
    return "person" if changed and stated == was else stated


def _reworded(old: str, new: str) -> bool:
    return old.split() != new.split()
