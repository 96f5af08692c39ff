"""Reading a conversation with tool calls: folding, stepping, searching, and what stands beside a turn."""

import json

import pytest

from reviewer.model.readable_data import readable
from reviewer.presentation.call_gist import arguments_gist, result_gist
from reviewer.review import marking
from reviewer.review.marking import Mark
from reviewer.tui.drawing.wrapping import WrappedBlock
from reviewer.tui.panes.conversation.conversation_view import ConversationView
from reviewer.tui.panes.conversation.transcript_blocks import transcript_blocks
from reviewer.workspace.workspace import Workspace
from tests.support.app import SMALL, opened

TRAINS = json.dumps([{"id": f"N{number}", "to": "東京", "car": f"green{number}"} for number in range(30)])
SEATS = """{id: seats, kind: must-do, written_by: model, applies_to: all, text: Book one seat.,
checks: [{each_call: book, path: arguments.seats, is: 1}]}"""


def call(id, name, **arguments):
    return {"id": id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}


def calling(*calls):
    return {"role": "assistant", "tool_calls": list(calls)}


def result(id, content):
    return {"role": "tool", "tool_call_id": id, "content": content}


def exchange(human, agent):
    return [{"role": "user", "content": human}, {"role": "assistant", "content": agent}]


LOG = [
    {"role": "system", "content": "You sell train tickets. " * 20},
    {"role": "user", "content": "Which trains are there?"},
    calling(call("a", "find", to="東京"), call("b", "weather", city="Kyoto")),
    result("b", '{"city": "Kyoto", "sky": "clear"}'),
    result("a", TRAINS),
    {"role": "assistant", "content": "There are thirty."},
    *(message for number in range(12) for message in exchange(f"Question {number}?", f"Answer {number}.")),
    {"role": "user", "content": "Book the first."},
    calling(call("c", "book", note="a window if possible " * 5, seats=2)),
    result("c", "Error: sold out"),
    {"role": "assistant", "content": "You are booked."},
]


@pytest.fixture
def trains(tmp_path, reviewer):
    (tmp_path / "log.json").write_text(json.dumps({"messages": LOG}))
    reviewer("import", tmp_path / "trains", tmp_path / "log.json")
    return tmp_path / "trains"


def drawn(view):
    wrapped = [WrappedBlock(each, 100) for each in transcript_blocks(view)]
    lines = (each.line(number) for each in wrapped for number in range(len(each.lines)))
    return [" ".join("".join(piece.text for piece in line).replace("▎", "").split()) for line in lines]


async def test_a_call_is_one_line_that_unfolds_by_itself_and_the_literal_text_is_one_key_away(trains):
    async with opened(trains, size=SMALL) as user:
        assert user.app.screen.conversation.transcript.region.width == 80
        assert "▸ find(東京) → 30 items: id: N0, to: 東京" in user.pane("transcript")
        await user.click("weather(Kyoto) → sky: clear")
        assert '← result weather { "city": "Kyoto",' in user.pane("transcript") and "▸ find(" in user.screen
        await user.press("i", "{", "i")
        assert '▾ find { "to": "東京" } ← result find [ { "id": "N0",' in user.pane("transcript")
        await user.press("L")
        assert '{"to": "\\u6771\\u4eac"}' in user.screen
        await user.press("L", "pageup")
        assert "System prompt · f unfolds" in user.screen and "You sell" not in user.screen


async def test_it_opens_at_the_fault_and_the_turn_follows_the_keys(trains):
    (trains / "rules/seats.yaml").write_text(SEATS)
    async with opened(trains, size=SMALL) as user:
        assert "✗ ▸ book(seats: 2, a window" in user.screen and "→ ! Error: sold out" in user.screen
        await user.press("}")
        assert user.session.turn == 1 and "Call 1 of 3" in user.screen and "turn 1 of 14" in user.screen
        await user.press("space")
        assert f"▎Human · turn {user.session.turn} " in user.screen and user.session.turn > 1
        await user.press("v", ">")
        assert (user.session.turn, user.session.focus.rule_id) == (14, "seats") and "✗ ▸ book(" in user.screen
        await user.press("B", ">")
        assert "Press B to leave blind mode" in user.pane("status") and "✗" not in user.pane("transcript")


async def test_a_key_steps_through_matches_inside_folded_text(trains):
    async with opened(trains, size=SMALL) as user:
        await user.press("/")
        await user.type("green29 SOLD")
        await user.press("enter")
        assert '"car": "green29"' in user.screen
        await user.press(")")
        assert "← result book Error: sold out" in user.pane("transcript") and "Match 2 of 2" in user.screen
        await user.press(")")
        assert '"car": "green29"' in user.screen and user.session.turn == 1


async def test_what_others_said_stands_under_its_turn_but_not_in_blind_mode(trains):
    ann = Workspace(trains, reviewer="ann")
    (run,) = ann.summaries.values()
    marking.mark(
        ann, [Mark(run, "broken", comment="Too curt.", turn=1, tags=("terse",), correction="Thirty run today.")]
    )
    async with opened(trains, reviewer="bob", blind=True) as user:
        assert not any(words in user.screen for words in ("Too curt", "terse", "run today"))
        await user.press("B")
        said = "✎ Note by ann: Too curt. ✎ Failure mode: terse ✎ Should have said, by ann: Thirty run today."
        assert f"There are thirty. {said} Human · turn 2" in user.pane("transcript")


def test_a_context_reads_as_a_conversation_and_made_up_parts_say_so(trains):
    context = exchange("Hello.", json.dumps({"profile": {"to": None}, "reply": "Where to?"}))
    messages = [*context, {"role": "user", "content": "Kyoto."}, calling(call("a", "find")), result("a", "{}")]
    details = {"simulated_from": 2, "unrecorded_calls": ["a"]}
    view = ConversationView(Workspace(trains).suite, messages, [], context=context, details=details, compact=True)
    assert drawn(view) == [
        "Human · earlier Hello.",
        "Agent Where to?",
        "Human (played by a model) Kyoto.",
        "▸ find() → no recorded result",
    ]


def test_a_log_that_ends_on_a_result_has_no_extra_turn(reviewer, tmp_path):
    messages = [*exchange("Hi.", "Hello."), {"role": "user", "content": "A person."}, calling(call("a", "transfer"))]
    (tmp_path / "log.jsonl").write_text(json.dumps({"messages": [*messages, result("a", "Done")]}))
    reviewer("import", tmp_path / "logs", tmp_path / "log.jsonl")
    workspace = Workspace(tmp_path / "logs")
    [run] = map(workspace.run, workspace.summaries)
    assert ConversationView.of_run(workspace.suite, run).last_turn == run.answers == 2


def test_long_data_has_several_values_on_a_line():
    trains = [{"id": f"N{number}", "note": "ends in {", "stops": []} for number in range(2)]
    assert readable(json.dumps({"from": "Kyoto", "to": "Nara", "trains": trains, "fare": 7})).splitlines() == [
        '{ "from": "Kyoto", "to": "Nara",',
        '  "trains": [',
        '    { "id": "N0", "note": "ends in {", "stops": [] },',
        '    { "id": "N1", "note": "ends in {", "stops": [] }',
        "  ],",
        '  "fare": 7 }',
    ]


def test_laying_data_out_changes_no_value():
    assert (
        readable('{"a":1.10,"a":[],"b":"\\u6771, \\"x\\""}') == '{\n  "a": 1.10,\n  "a": [],\n  "b": "東, \\"x\\""\n}'
    )
    for text in ('{"cut": ', "[" * 100_000, "plain \\u6771"):
        assert readable(text) == text


@pytest.mark.parametrize(
    ("text", "gist", "is_error"),
    [
        ('{"id": 7, "error": {"code": 404}}', "error: {code: 404}, id: 7", True),
        ('{"error": null, "total": 1.50}', "error: null, total: 1.50", False),
        ("ValueError: no such day", "ValueError: no such day", True),
        ("Errors are rare.", "Errors are rare.", False),
        ("[]", "no items", False),
        ('{"legs": [1, 2], "tier": "gold"}', "tier: gold, legs: [1, 2]", False),
        ("", "(empty)", False),
    ],
)
def test_the_gist_of_a_result(text, gist, is_error):
    assert result_gist(text, "{}") == (gist, is_error)


def test_long_arguments_leave_room_for_the_error_on_a_wide_line(trains):
    error = "Error: 375 is due, but 299 was paid"
    messages = [calling(call("a", "book", note="a window " * 20)), result("a", error)]
    assert drawn(ConversationView(Workspace(trains).suite, messages, []))[0].endswith(error)


def test_a_record_seen_before_shows_what_changed(trains):
    first = {"trip_id": "T1", "to": "Nara", "car": "plain", "paid": [{"yen": 5}]}
    changed = first | {"car": "green", "paid": [{"yen": 5}, {"by": "card", "yen": 9}]}
    records = [first, first | {"trip_id": "T2"}, changed, changed, {"trip_id": "T1", "late": True}]
    messages = [each for data in records for each in (calling(call("a", "trip")), result("a", json.dumps(data)))]
    assert [line.split("→ ")[1] for line in drawn(ConversationView(Workspace(trains).suite, messages, []))] == [
        "T1, Nara, plain, paid: 1 item",
        "T2, Nara, plain, paid: 1 item",
        "paid + yen: 9, card, now car: green",
        "as before",
        "trip_id: T1, late: true",
    ]


def test_arguments_that_are_not_json_are_shown_as_they_came():
    assert arguments_gist('{"day": Friday') == '{"day": Friday'
