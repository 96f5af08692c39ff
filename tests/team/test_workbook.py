import json
import zipfile

import pytest

from reviewer.formats.sheets import read_sheet
from reviewer.review.marking import Mark, mark, set_flag
from reviewer.workspace.workspace import Workspace
from tests.support.suites import add_run, rewrite
from tests.team.books import LONG, TRAPS, opinions


@pytest.fixture
def read_back(suite, reviewer):
    return lambda book, *flags, code=0: reviewer("mark", suite, "--from", book.path, *flags, code=code).stderr


def test_it_holds_the_runs_that_wait(workspace, export, reviewer):
    add_run(workspace, agent="older")
    waiting, judged = add_run(workspace), add_run(workspace, reply="Other.")
    add_run(workspace, status="failed")
    set_flag(workspace, add_run(workspace, "2/angry").address, "Unfair.")
    mark(workspace, [Mark(judged, "kept", reviewer="ann")])
    book = export()
    assert book.runs == [waiting.id]
    assert book.cell(waiting, "Rule text").value.endswith("states it.\n\nExpected here: The guests stay null.")
    assert "Human: I would like a table.\nAgent: Noted." in book.cell(waiting, "Transcript").value
    said = reviewer("export", workspace.folder, "-o", "out.xlsx").stderr
    assert "1 with a verdict already" in said and "1 of a case that is flagged" in said
    book = export("--all")
    assert (book.cell(judged, "Verdicts so far").value, book.cell(judged, "Verdict").value) == ("ann: kept.", None)


def test_a_blind_one_is_the_same_whatever_was_said(workspace, export):
    def content(book):
        with zipfile.ZipFile(book.path) as packed:
            return {name: packed.read(name) for name in packed.namelist() if name != "docProps/core.xml"}

    first, second = add_run(workspace), add_run(workspace, guests=4)
    before = content(export("--blind", "--all"))
    mark(workspace, [Mark(second, "broken", comment="No."), Mark(first, "broken", rule="2")])
    rewrite(workspace.folder / "rules/1-guests.yaml", "is: null}", "is: 4}")
    assert content(export("--blind", "--all")) == before
    assert "check suggests: broken" in export("--all").cell(first, "Suggestions").value


def test_verdicts_come_back_once_with_what_was_in_view(suite, workspace, export, read_back):
    hinted, dropped, plain = add_run(workspace, "1/hard"), add_run(workspace), add_run(workspace, "2/angry", route=None)
    rewrite(suite / "rules/2-complaints.yaml", "    route: person\n", "")
    book = export()
    book.sheet.delete_rows(book.cell(dropped, "Run").row)
    book.write(hinted, verdict="Broken", turn=2, failure_modes="guesses; rude", comment="Early.")
    book.write(plain, verdict="does not apply", reviewer="Dr Ada", turn="Turn 1")
    assert "Saved 2 verdicts, by Dr Ada (2 rows)." in read_back(book, "--reviewer", "lead")
    one, other = opinions(suite, hinted)["Dr Ada"], opinions(suite, plain)["Dr Ada"]
    assert (one.verdict, one.turn, one.tags, one.in_view) == ("broken", 2, ("guesses", "rude"), "suggestion")
    assert (other.verdict, other.comment, other.in_view) == ("na", "Turn 1.", "no suggestion")
    assert "Saved 0 verdicts" in read_back(book) and len(list(Workspace(suite).events)) == 2
    blind = export("--blind", "--all")
    blind.write(hinted, verdict="kept", reviewer="Bo")
    read_back(blind)
    assert opinions(suite, hinted)["Bo"].in_view == "no suggestion"


def test_nobody_is_credited_by_guess(suite, workspace, export, read_back):
    runs = [add_run(workspace) for _ in range(3)]
    book = export()
    book.write(runs[0], verdict="kept")
    assert "nobody's name is under Reviewer" in read_back(book, code=2)
    assert "by Ada (1 row)" in read_back(book, "--reviewer", "Ada")
    book.write(runs[1], verdict="kept", reviewer="Ada")
    book.write(runs[2], verdict="kept", reviewer="Bo")
    assert "the sheet names several (Ada, Bo)" in read_back(book, code=2)
    assert [list(opinions(suite, run)) for run in runs] == [["Ada"], [], []]


def test_rows_that_no_longer_mean_what_was_judged_are_refused(suite, workspace, export, read_back):
    first, second = add_run(workspace), add_run(workspace, reply="Other.")
    book = export()
    book.write(first, verdict="broken", reviewer="Ada", turn="2")
    assert "'2' is not a turn of this conversation, which has 1 turn" in read_back(book, code=2)
    book.write(first, turn=None, conversation=book.cell(second, "Conversation").value)
    assert "only some columns were sorted" in read_back(book, code=2)
    rewrite(suite / "rules/1-guests.yaml", "stays null until", "is empty until")
    assert "was reworded" in read_back(book, code=2) and not opinions(suite, first)
    book.write(first, exported=None)
    read_back(book)
    assert opinions(suite, first)["Ada"].in_view is None


def test_nothing_of_a_long_conversation_is_lost(workspace, export):
    run = add_run(workspace, reply=LONG + "\x1b\ud83d\uffff")
    book = export()
    cells = [cell.value or "" for cell in book.book["Conversations"]["C"]]
    assert "".join(LONG.split()) + "␛<U+D83D><U+FFFF>" in "".join("".join(cells).split())
    assert max(map(len, cells)) < 3000 and max(text.count("\n") for text in cells) < 25
    heights = book.book["Conversations"].row_dimensions
    assert all(12 * text.count("\n") < heights[row].height < 409 for row, text in enumerate(cells[:-1], 1))
    assert book.cell(run, "Conversation").hyperlink.location.startswith("Conversations!A1:")


def test_a_call_stands_with_its_own_result(suite, home, reviewer, export):
    calls = [{"id": n, "function": {"name": "find", "arguments": json.dumps({"city": n})}} for n in ("東", "西")]
    results = [
        {"role": "tool", "tool_call_id": n, "content": f'{{"price": {p}}}'} for n, p in (("西", "1.10"), ("東", 7))
    ]
    messages = [{"role": "user", "content": "Hi"}, {"role": "assistant", "tool_calls": calls}, *results]
    (home / "log.jsonl").write_text(json.dumps({"messages": [*messages, {"role": "assistant", "content": "Two."}]}))
    reviewer("import", suite, "log.jsonl")
    (run,) = Workspace(suite).summaries.values()
    transcript = export().cell(run, "Transcript").value
    assert "Tool: find(city: 東) → price: 7\nTool: find(city: 西) → price: 1.10\nAgent: Two." in transcript


def test_text_stays_text(workspace, export):
    traps = [*TRAPS, "_x000D_x000A_"]  # LibreOffice itself misspells that one as it saves
    runs = [add_run(workspace, id=trap, reply=trap) for trap in traps]
    book = export()
    assert {cell.data_type for row in book.sheet for cell in row if cell.value} == {"s"}
    assert [row.cells["run"] for row in read_sheet(book.path, ("run", "verdict")).rows] == traps
    assert book.cell(runs[0], "Comment").number_format == "@"
