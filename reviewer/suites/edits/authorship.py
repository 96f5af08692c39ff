"""Keeps authorship true through an edit: what a person changed is theirs, and the rest stays whose it was."""

from collections.abc import Iterator

from reviewer.model.suite import Author, Case, Rule


def credit_rule(old: Rule, new: Rule) -> Rule:
    """The edited rule, with its own and its cases' authors as they should now stand."""
    cases = [credit_case(before, case) for before, case in zip(_before_the_edit(old, new), new.cases, strict=True)]
    author = _author(old.written_by, new.written_by, _reworded(old.text, new.text))
    return new.model_copy(update={"written_by": author, "cases": cases})


def credit_case(old: Case | None, new: Case) -> Case:
    """The edited case, with its authors as they should now stand. `old` is None if the person added it."""
    author: Author = "person"
    expect_by: Author = "person"
    if old is not None:
        is_changed = (old.turns, old.context, old.human) != (new.turns, new.context, new.human)
        author = _author(old.written_by, new.written_by, is_changed)
        if new.expect:
            expect_by = _author(_expect_by(old), _expect_by(new), _reworded(old.expect, new.expect))
        else:
            expect_by = new.expect_by or author
    if (author, expect_by) == (new.written_by, _expect_by(new)):
        return new
    return new.model_copy(update={"written_by": author, "expect_by": None if expect_by == author else expect_by})


def _before_the_edit(old: Rule, new: Rule) -> Iterator[Case | None]:
    """For each case of the new rule, the one that it was. A new id is a renamed case if it says the same."""
    by_id = {case.id: case for case in old.cases}
    gone = _cases_missing_from(new, old)
    by_input = {case.input: case for case in gone}
    by_expectation = {case.expect: case for case in gone if case.expect}
    for case in new.cases:
        yield by_id.get(case.id) or by_input.get(case.input) or by_expectation.get(case.expect)


def _cases_missing_from(new: Rule, old: Rule) -> list[Case]:
    new_ids = {case.id for case in new.cases}
    return [case for case in old.cases if case.id not in new_ids]


def _expect_by(case: Case) -> Author:
    return case.expect_by or case.written_by


def _author(was: Author, stated: Author, changed: bool) -> Author:
    """An edit that names another author is taken at its word."""
    return "person" if changed and stated == was else stated


def _reworded(old: str, new: str) -> bool:
    return old.split() != new.split()
