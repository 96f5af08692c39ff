import json

import pytest

from reviewer.agents.settings import AgentSettings
from reviewer.assist import drafts
from reviewer.assist.drafting_cases import CaseDrafting, cases_wanted
from reviewer.assist.passages import PART_SIZE, alike, parts, words
from reviewer.basics.errors import UserError
from reviewer.suites.edits import edit
from reviewer.workspace.workspace import Workspace
from tests.evidence.verdicts import give
from tests.support.server import default_reply
from tests.support.suites import add_run

POLICY = """\
# Library desk

- Ask for the card number
  before you renew a loan.
- Never swear.
- Loans of rare books cannot be renewed.
"""
CARD = {
    "quote": "Ask for the card number before you renew a loan.",
    "text": "Ask for the card number before renewing a loan.",
    "kind": "must-do",
    "title": "Card first",
}
OPENINGS = ["Any room tonight?", "My aunt turns ninety on Friday.", "Last time there were six of us.", "Is it far?"]


def case(message, **more):
    return {"situation": "", "turns": [message], "expect": "Guests stay null.", "route": "agent", "checks": []} | more


def in_turn(server, answers):
    waiting = iter(answers)
    server.reply = lambda request: next(waiting)


@pytest.fixture
def policy(home):
    (home / "policy.md").write_text(POLICY)
    return home / "policy.md"


@pytest.fixture
def library(reviewer, server, policy, home):
    """A new suite with one draft rule, which has one draft case."""
    in_turn(server, [{"rules": [CARD]}, case("Renew my book, please.")])
    reviewer("draft", "rules", "library", policy, *server.flags)
    reviewer("draft", "cases", "library", "--count", "1", *server.flags)
    return Workspace(home / "library")


def test_only_rules_with_a_real_quote_are_kept_and_only_once(reviewer, server, policy, home):
    rules = [
        CARD,
        CARD | {"text": "Ask for the card number before renewing any loan."},
        CARD | {"quote": "Always greet the reader by name.", "text": "Greet the reader."},
        CARD | {"quote": "rare books", "text": "Guard rare books."},
        CARD | {"quote": " ", "text": "Be kind."},
        CARD | {"quote": "Never swear.", "text": "Do not swear.", "kind": "must-not"},
    ]
    in_turn(server, [{"rules": rules}, {"rules": [CARD | {"text": "No renewal without a card."}]}])
    told = reviewer("draft", "rules", "library", policy, *server.flags).stderr
    assert "Dropped 1 rule: too like" in told
    assert "Dropped 1 rule: the quote is not in the file" in told
    assert "Dropped 2 rules: the quote is too short" in told
    reviewer("draft", "rules", "library", policy, *server.flags)
    suite = Workspace(home / "library").suite
    assert [(r.id, r.quote, r.draft, r.written_by) for r in suite.rules] == [
        ("1", CARD["quote"], True, "model"),
        ("2", "Never swear.", True, "model"),
    ]
    assert [rule.title for rule in suite.rules] == ["Card first", ""]
    assert suite.own_prompt == POLICY


def test_a_drafted_rule_does_not_take_the_id_of_a_deleted_rule_that_has_runs(reviewer, workspace, server, policy):
    last = workspace.suite.rules[-1]
    add_run(workspace, f"{last.id}/{last.cases[0].id}")
    edit.remove_rule(workspace.folder, last.id)
    in_turn(server, [{"rules": [CARD]}])
    reviewer("draft", "rules", workspace.folder, policy, *server.flags)
    workspace.refresh()
    assert [draft.rule.id for draft in drafts.pending_drafts(workspace)] == [str(int(last.id) + 1)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(reviewer, server, policy, home, encoding):
    policy.write_bytes(POLICY.replace("\n", "\r\n").encode(encoding))
    in_turn(server, [{"rules": [CARD]}])
    reviewer("draft", "rules", "library", policy, *server.flags)
    suite = Workspace(home / "library").suite
    assert (suite.own_prompt, len(suite.rules)) == (POLICY, 1)


@pytest.mark.parametrize(
    ("data", "why"),
    [(b" \n", "empty"), (b"%PDF-1.7", "plain text"), (b"a" * 1_000_001, "1 MB")],
    ids=["empty", "pdf", "big"],
)
def test_a_file_that_is_no_policy_makes_no_suite(reviewer, server, policy, home, data, why):
    policy.write_bytes(data)
    assert why in reviewer("draft", "rules", "library", policy, *server.flags, code=2).stderr
    assert not (home / "library").exists()


def test_a_new_suite_overwrites_nothing(reviewer, server, policy, home):
    assert "SUITE is a folder" in reviewer("draft", "rules", policy, policy, *server.flags, code=2).stderr
    (home / "library").mkdir()
    (home / "library" / "prompt.md").write_text("Mine.")
    assert "in the way" in reviewer("draft", "rules", "library", policy, *server.flags, code=2).stderr
    assert (home / "library" / "prompt.md").read_text() == "Mine."


def test_a_part_that_fails_loses_no_other(reviewer, server, policy, home):
    policy.write_text(POLICY + "\n## Fines\n\n" + "A late book costs ten cents a day. " * 60)
    server.reply = lambda request: {"rules": [CARD]} if "card" in request.said else "Sorry."
    assert "1 rule from 1 of 2 parts" in reviewer("draft", "rules", "library", policy, *server.flags, code=3).stderr
    assert len(Workspace(home / "library").suite.rules) == 1


@pytest.mark.parametrize(
    "body", ["Be brief.\n\n" * 500, "- Be brief.\n" * 500, "Be brief. " * 500, "x" * 5000], ids=len
)
def test_parts_are_small_lose_nothing_and_repeat_their_heading(body):
    found = parts(f"## Style\n\n{body}")
    assert all(part.startswith("## Style") and len(part) <= PART_SIZE + 20 for part in found)
    assert "".join("".join(part.removeprefix("## Style").split()) for part in found) == "".join(body.split())


def test_another_number_or_a_not_is_no_duplicate():
    base = "I would like to book a table for 4 on Friday evening by the window"
    assert alike(words(base), words(base.upper() + ", please!"))
    assert not alike(words(base), words(base.replace("4", "40")))
    assert not alike(words(base), words(base.replace("would", "would not")))


def test_cases_cover_each_difficulty_without_duplicates_or_bad_checks(reviewer, suite, server):
    good = [("profile.guests", "is", None), ("profile.wishes", "empty", True), ("reply", "lacks", "booked")]
    bad = [("profile.name", "is", None), ("profile.guests", "is", "six"), ("", "called", "book")]
    worse = [
        ("reply", "is", "Hello."),
        ("reply", "has", " "),
        ("reply", "has", True),
        ("profile.wishes", "empty", None),
    ]
    checks = [[dict(zip(("path", "operator", "value"), c, strict=True)) for c in some] for some in (good + bad, worse)]
    answers = [case(OPENINGS[0], checks=checks[0]), case("I would like a table!"), case(OPENINGS[1], checks=checks[1])]
    in_turn(server, [*answers, case(OPENINGS[0].lower()), case(OPENINGS[2], route="person")])
    told = reviewer("draft", "cases", suite, "--rule", "1", *server.flags).stderr
    assert "Dropped 2 cases: too like" in told
    assert "Dropped 7 checks" in told
    assert "Rule 1 needs 5 more cases to reach Tested" in told
    workspace = Workspace(suite)
    new = [draft.case for draft in drafts.pending_drafts(workspace)]
    assert [(c.id, c.turns[0], c.written_by) for c in new] == [
        (name, opening, "model") for name, opening in zip(("medium", "easy-2", "medium-2"), OPENINGS, strict=False)
    ]
    assert [(check.path, *check.operators.popitem()) for check in new[0].checks] == good
    assert cases_wanted(workspace, workspace.rules["1"]) == (5, "tested")
    assert (suite / "rules" / "1-guests.yaml").read_text().startswith("# The rule that matters most.")


def test_a_model_that_only_repeats_itself_is_not_asked_for_ever(reviewer, suite, server):
    server.reply = lambda request: case("Hello there.")
    assert "Drafted 1 of 3 cases" in reviewer("draft", "cases", suite, "--rule", "2", *server.flags).stderr
    assert len(server.requests) == 5


def test_a_human_who_recites_the_rule_is_no_case(reviewer, suite, server):
    server.reply = lambda request: case("Hand complaints to a person")
    told = reviewer("draft", "cases", suite, "--rule", "2", "--count", "1", *server.flags).stderr
    assert "Dropped 2 cases: the model copied the rule" in told


async def test_cases_like_a_broken_run_draw_on_it_and_on_the_comment(workspace, server):
    run = add_run(workspace, "1/hard", guests=3)
    give(workspace, run, "broken", comment="It took years for guests.")
    in_turn(server, map(case, OPENINGS))
    drafting = CaseDrafting(workspace, AgentSettings(base_url=server.url, model="fake"), ["1"], 2, like=run)
    seen = []
    await drafting.run(lambda: seen.append(len(drafts.pending_drafts(workspace))))
    assert seen == [1, 2]
    assert "It took years for guests." in server.requests[0].said
    assert '"guests": 3' in server.requests[0].said


def test_drafts_count_for_nothing_until_accepted_and_then_run(library, reviewer, server):
    assert json.loads(reviewer("status", "library", "--json").stdout)["rules"] == []
    assert "Left out: 2 drafts" in reviewer("gate", "library", code=1).stdout
    for draft in drafts.pending_drafts(library):
        drafts.accept(library, draft)
    rule, accepted = library.cases["1/easy"]
    assert (rule.written_by, accepted.written_by, drafts.pending_drafts(library)) == ("model", "model", [])

    server.reply = default_reply
    reviewer("run", "library", *server.flags)
    assert server.requests[-1].messages[0] == {"role": "system", "content": POLICY}
    server.reply = lambda request: {"reason": "It asked.", "verdict": "kept", "turn": None}
    reviewer("judge", "library", *server.flags)
    reviewer("gate", "library", "--by", "judge")


@pytest.mark.parametrize("decide", [drafts.accept, drafts.reject])
@pytest.mark.parametrize("place", [0, 1])
def test_a_decision_can_be_taken_back(library, decide, place):
    before = drafts.pending_drafts(library)
    decision = decide(library, before[place])
    assert before[place].address not in [draft.address for draft in drafts.pending_drafts(library)]
    drafts.take_back(library, decision)
    assert drafts.pending_drafts(library) == before


def test_what_was_accepted_elsewhere_cannot_be_rejected_as_a_draft(library):
    rule = drafts.pending_drafts(library)[0]
    drafts.accept(Workspace(library.folder), rule)
    with pytest.raises(UserError, match="no longer a draft"):
        drafts.reject(library, rule)
