import pytest

from reviewer.model.checking import checks
from reviewer.model.checking.conversation_facts import ConversationFacts
from reviewer.model.run import Run, ToolCall, Turn
from reviewer.model.suite import Case, Rule, SuiteSettings

PROFILE = {"n": 1, "yes": True, "none": None, "list": [], "skills": ["Django", "C++"], "place": {"city": "New York"}}
FIRST = Turn(profile={"n": 0}, reply="Hello.", route="agent", tool_calls=[ToolCall(name="look_up")], message=1)
MESSAGES = [
    {"role": "user", "content": "Hello."},
    {"role": "assistant", "tool_calls": [{"id": "1", "function": {"name": "look_up", "arguments": "{}"}}]},
]
LAST = Turn(profile=PROFILE, reply="Sorry, no REFUND.", route="agent", confidence=0.5, message=3)


def suggestion(check=None, route="agent", turns=(FIRST, LAST), **more):
    case = Case(id="c", route=route, checks=[check] if check else [])
    run = Run(
        rule="r", case="c", input="", agent="", messages=MESSAGES, turns=list(turns), **{"status": "complete"} | more
    )
    rule = Rule(id="r", kind="may", text="A rule.")
    return checks.check_run(ConversationFacts(SuiteSettings(name="s"), run), rule, case).suggestion


@pytest.mark.parametrize(
    ("path", "operator", "passing", "failing"),
    [
        ("profile.n", "is", [1, 1.0], [True, "1", None, 0]),
        ("profile.yes", "is", [True], [1]),
        ("profile.none", "is", [None], [False, "", []]),
        ("profile.absent.deeper", "is", [None], [0]),
        ("profile.skills", "is", [["Django", "C++"]], [["C++", "Django"], ["django", "c++"]]),
        ("profile.skills[1]", "is", ["C++"], ["Django"]),
        ("profile.skills.2", "is", [None], ["C++"]),
        ("profile.place", "is", [{"city": "New York"}], [{}]),
        ("confidence", "is", [0.5], [1]),
        ("profile.n", "is_not", [None, True], [1]),
        ("profile.skills", "has", ["django", ["c++", "DJANGO"]], ["Go", ["Django", "Go"]]),
        ("profile.place", "has", ["new  york"], ["city"]),
        ("profile.none", "has", [], ["null"]),
        ("reply", "lacks", ["fund", ["yes", "thanks"]], ["refund", ["yes", "sorry"]]),
        ("profile.none", "lacks", ["anything"], []),
        ("profile.list", "empty", [True], [False]),
        ("profile.none", "empty", [True], [False]),
        ("profile.n", "empty", [False], [True]),
        ("reply", "matches", [r"^Sorry\b", "(?i)refund"], ["refund"]),
        ("profile.skills", "matches", [r"^C\+\+$"], ["Go"]),
    ],
)
def test_each_operator(path, operator, passing, failing):
    found = [suggestion({"path": path, operator: wanted}).verdict for wanted in passing + failing]
    assert found == ["kept"] * len(passing) + ["broken"] * len(failing)


def test_a_check_looks_at_the_last_turn_unless_it_names_one():
    assert suggestion({"path": "profile.n", "is": 0}).why == "profile.n in turn 2 is 1, expected 0"
    assert suggestion({"path": "profile.n", "empty": False, "turn": 1}).verdict == "kept"
    assert suggestion({"called": "look_up", "turn": 1}).verdict == "kept"
    assert suggestion({"called": "look_up"}).why == "look_up was not called in turn 2"
    assert suggestion({"called": "look_up", "turn": 3}).why == "the run has no turn 3"


def test_the_route_is_always_checked_and_any_turn_can_hand_over():
    handed = [FIRST.model_copy(update={"route": "person"}), LAST]
    assert [suggestion(route=route).verdict for route in ("agent", "person")] == ["kept", "broken"]
    assert [suggestion(route=route, turns=handed).verdict for route in ("agent", "person")] == ["broken", "kept"]
    assert suggestion(turns=[Turn(message=1)]) is None


def test_an_invalid_run_is_suggested_broken():
    found = suggestion(status="invalid", error="Not JSON.", turns=[FIRST])
    assert (found.verdict, found.turn, found.why) == ("broken", 2, "no valid turn: Not JSON.")


@pytest.mark.parametrize(
    ("said", "there", "not_there"),
    [
        ("I can’t say.", ["can't", "can’t", "CANʼT SAY"], ["cant"]),
        ("I can't say.", ["can’t"], ["’"]),
        ("It is non‑refundable – sorry.", ["non-refundable", "–"], ["—", "-"]),
        ("Try the cafe\u0301, or the Straße.", ["café", "strasse"], ["cafe"]),
        ("Try the café.", ["cafe\u0301"], ["caf"]),
        ("A re\u00adfund\u00a0now, of ５ euros.", ["refund now", 5], ["fund"]),
        ("You get a **full** _cash_ `refund`.", ["full cash refund", "**", "**full**"], ["full refund"]),
        ("A [full](https://shop.example/a) <b>re</b>fund¹", ["full refund", "shop.example"], ["a refund"]),
        ("Call find_order, then ~~pay~~ wait.", ["find_order", "then pay wait"], ["findorder"]),
        ("It takes 4.5 days, or .7 weeks.", [4.5, "4.5 days"], [4, 5, 7, "5 days"]),
        ("The fee is 50,000.", ["50,000", 50000], [50, "000", 0]),
        ("Soit 50\u202f000 € ou 3,5 %, ou 20 000.", [50000, "3,5", 20000], [50, 3, 5, 20]),
        ("That is $50.00, or 1,250.00 in all.", [50, "$50", "50.00", 1250], [1, 250, 0]),
        ("Rooms 1,2,3 are free. Take 4. Or 5, 6.", [1, 2, 3, 4, 5, 6], [12]),
        ("Due on 12.05.2024.", [2024, "12.05.2024"], [24]),
        ("Python 3.10.0", ["3.10.0"], [3, "3.1", "3.10"]),
    ],
)
def test_words_are_read_as_a_person_reads_them(said, there, not_there):
    turns = [Turn(reply=said, message=1)]
    for operator, passing, failing in (("has", there, not_there), ("lacks", not_there, there)):
        found = {
            words: suggestion({"path": "reply", operator: words}, turns=turns).verdict for words in there + not_there
        }
        assert found == dict.fromkeys(passing, "kept") | dict.fromkeys(failing, "broken")


@pytest.mark.parametrize(
    ("said", "pattern", "verdict"),
    [
        ("I can’t.", "can't", "kept"),
        ("I can’t.", "^(?!.*can't)", "broken"),
        ("I won’t.", "^(?!.*(can't|won’t))", "broken"),
        ("I can't.", "’", "broken"),
        ("non‑refundable cafe\u0301", "non-refundable café", "kept"),
    ],
)
def test_a_pattern_matches_typographic_signs(said, pattern, verdict):
    assert suggestion({"path": "reply", "matches": pattern}, turns=[Turn(reply=said, message=1)]).verdict == verdict


@pytest.mark.parametrize(
    "check",
    [
        {"path": "route", "is_not": "person"},
        {"path": "confidence", "is_not": 0},
        {"path": "profile.role", "is": None},
        {"path": "profile.skills", "lacks": "Go"},
    ],
)
def test_what_a_run_does_not_record_is_neither_kept_nor_broken(check):
    found = suggestion(check, turns=[Turn(reply="Hello.", message=1)])
    assert found.verdict == "unsure"
    assert "cannot be checked" in found.why


def test_a_route_that_cannot_be_checked_does_not_hide_a_failed_check():
    turns = [Turn(reply="A refund.", message=1)]
    assert suggestion({"path": "reply", "has": "refund"}, "person", turns).verdict == "unsure"
    assert suggestion({"path": "reply", "lacks": "refund"}, "person", turns).verdict == "broken"
