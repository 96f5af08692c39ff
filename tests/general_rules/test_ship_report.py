"""The report's first screen. The verdicts here are a script's."""

import re
from html import unescape

import pytest

from reviewer.model.address import CaseAddress
from reviewer.model.run import Usage
from reviewer.model.verdict import Judgement, Suggestion
from reviewer.review.marking import set_flag
from reviewer.workspace.workspace import Workspace
from tests.export.sample import judge
from tests.general_rules.conftest import call, turn
from tests.support.suites import add_run, rewrite

RUNS = ("small", "large", "other", "chat")


class Report:
    def __init__(self, reviewer, folder, *flags):
        self.source = reviewer("report", folder, "-o", "-", *flags).stdout.partition("</style>")[2]
        ids = re.findall(r' id="([^"]*)"', self.source)
        assert len(ids) == len(set(ids)) and set(re.findall(r' href="#([^"]*)"', self.source)) <= set(ids)

    def part(self, start, end):
        return words("<" + self.source.partition(start)[2].partition(end)[0])

    def panel(self, name):
        return self.part(f'<section class="panel {name}"', "</section>")

    def card(self, run):
        return self.part(f'id="run-{run}"', "</details>")

    @property
    def answer(self):
        return self.part('<div class="answer', '<div class="figures">')

    @property
    def ranking(self):
        return re.findall(r'<h3><a href="#rule-([^"]*)"', self.source)

    def quotes(self, rule):
        heading = self.source.partition(f'id="rule-{rule}"')[2].partition("</header>")[0]
        return [
            (place, words(text)) for place, text in re.findall(r'<a class="quote" href="#(.*?)">(.*?)</a>', heading)
        ]


def words(source):
    return " ".join(unescape(re.sub(r"<[^>]*>", "", re.sub("</(p|h2|h3)>", " ", source))).split())


@pytest.fixture
def report(reviewer, refunds):
    return lambda *flags: Report(reviewer, refunds.folder, *flags)


def keep_all(desk):
    for run in RUNS:
        for rule in ("general", "polite", "limit")[: 2 if run == "chat" else 3]:
            desk.mark(run, "kept", rule)


def test_checks_alone_show_which_rules_look_broken_and_how_often(report):
    page = report()
    assert page.answer.startswith(
        "Can we ship? Not yet. Broken by a machine’s word, which no person has checked: rule limit. Gate failed"
    )
    assert page.ranking == ["limit", "general", "polite"]
    assert "Looks broken Broken in 1 of the 3 runs it applies to, by the checks. 33% (6% to 80%)" in page.panel("worst")
    assert "rules broken" not in page.source
    assert page.panel("undecided") == "Undecided 4 runs are not reviewed: rules limit, general, polite."
    ((place, quote),) = page.quotes("limit")
    assert place == "run-large.turn-2" and 'class="mark suggested" href="#run-large"' in page.source
    assert quote.startswith("Checks suggest: refund in turn 2") and quote.endswith('refund {"order": 8, "amount": 500}')


def test_the_answer_follows_the_gate(refunds, report):
    assert report("--by", "checks").answer.startswith("Can we ship? No, by the checks. Broken: rule limit.")
    assert "✗ Broken, by the checks" in report("--by", "checks").panel("worst")
    keep_all(refunds)
    refunds.says("gate")
    page = report()
    assert page.answer == "Can we ship? Yes. Gate passed: 3 of 3 rules passed, by people's verdicts."
    assert page.panel("undecided") == "Undecided Nothing." and not page.quotes("limit")
    assert "by the checks" not in page.panel("worst")
    assert "cannot say. This report leaves out 2 rules of the suite." in report("--rule", "limit").answer
    refunds.mark("large", "broken", "limit")
    for by in ("people", "checks"):
        assert report("--by", by).answer.startswith("Can we ship? No. Broken: rule limit.")
    rewrite(refunds.folder / "rules/limit.yaml", '"kind"', '"threshold": "50%", "kind"')
    refunds.says("gate")
    assert report().answer.startswith("Can we ship? Yes. Broken, but within the threshold: rule limit.")


@pytest.mark.parametrize(
    ("change", "gap"),
    [
        (lambda desk: desk.mark("chat", "unsure", "polite"), "1 answer is “unsure”: rule polite."),
        (lambda desk: desk.mark("chat", "broken", "polite", "--reviewer", "bo"), "1 verdict is disputed: rule polite."),
        (
            lambda desk: desk.rule("never", when=[{"path": "reply", "has": "x"}]),
            "1 rule has no run to go on: rule never.",
        ),
        (lambda desk: desk.rule("polite", text="Be kind."), "4 verdicts are from before a rewording: rule polite."),
        (lambda desk: desk.bring(late=[turn("Hi.", "Hi.")]), "1 run is not reviewed: rules general, polite."),
    ],
)
def test_it_is_never_yes_while_anything_is_undecided(refunds, report, change, gap):
    keep_all(refunds)
    change(refunds)
    refunds.says("gate", code=1)
    page = report()
    assert page.answer.startswith("Can we ship? Not yet.") and gap in page.panel("undecided")


def test_a_yes_by_a_machine_says_so(reviewer, workspace):
    for _ in range(3):
        add_run(workspace), add_run(workspace, "1/hard", guests=[None, 12])
        add_run(workspace, "2/angry", route="person")
    assert Report(reviewer, workspace.folder, "--by", "checks").answer.startswith("Can we ship? Yes, by the checks.")
    assert Report(reviewer, workspace.folder).answer.startswith("Can we ship? Not yet.")


def test_missing_and_failed_runs_are_undecided(reviewer, workspace):
    judge(workspace, add_run(workspace), "kept")
    add_run(workspace, status="failed")
    assert Report(reviewer, workspace.folder).panel("undecided") == (
        "Undecided 1 run failed: rule 1. 3 cases have too few runs: rules 1, 2."
    )


def test_each_quote_says_whose_it_is_and_leads_to_its_turn(refunds, report):
    refunds.mark("large", "broken", "polite", "--reviewer", "ann", "--turn", 2, "--comment", "Curt <b>.")
    workspace = Workspace(refunds.folder)
    for name, number in (("chat", 1), ("small", 9)):
        run, said = workspace.summaries[name], Suggestion(by="judge", verdict="broken", why="Short.", quote=f"<{name}>")
        fields = {
            "wording": workspace.wording_id(run.address, "polite"),
            "output": run.output,
            "judge": "j",
            "model": "m",
        }
        workspace.add_judgements([Judgement(**fields, suggestion=said.model_copy(update={"turn": number}))])
    page = report()
    assert page.ranking[0] == "polite"
    assert page.quotes("polite")[0] == ("run-large.turn-2", "ann says: Curt <b>. The agent: Done.")
    assert set(page.quotes("polite")[1:]) == {
        ("run-chat.turn-1", "The judge suggests: Short. <chat>"),
        ("run-small", "The judge suggests: Short. <small>"),
    }
    assert "Broken in 1 of the 4 runs it applies to, by people's verdicts." in page.panel("worst")
    assert "100%" not in page.panel("worst")
    assert "Broken in 2 of the 4 runs it applies to, by the judge." in page.panel("worst")
    assert "ann says that turn 2 breaks rule polite: Curt <b>." in page.card("large")


def test_a_card_has_every_rule_with_its_verdict(refunds, report):
    refunds.mark("chat", "na", "polite", "--reviewer", "ann")
    page = report()
    assert "Keep rule limit. None needed: the rule does not apply." in page.card("chat")
    assert "Keep rule polite. Does not apply ann: does not apply" in page.card("chat")
    assert "Keep rule limit. Not reviewed Checks suggest broken: refund in turn 2" in page.card("large")


def test_a_report_of_one_general_rule_holds_the_runs_that_it_quotes(report):
    page = report("--rule", "limit")
    assert page.ranking == ["limit"] and page.quotes("limit") and "Refund order 8." in page.card("large")


@pytest.mark.parametrize("most", [0, 1, 3])
def test_a_page_with_few_runs_counts_them_all_and_keeps_the_quoted_ones(report, most):
    page = report("--max-runs", most)
    assert page.source.count("<details") == page.source.count("<article") == most
    assert f"The numbers are of all 4 runs. The page holds the text of {most}:" in page.source
    assert "Broken in 1 of the 3 runs" in page.panel("worst") and len(page.quotes("limit")) == min(most, 1)


def test_a_long_tool_result_is_cut_and_says_so(refunds, report):
    refunds.bring(long=[turn("Look.", "Seen.", call("find_order", "x" * 5000))])
    assert "x" * 4000 + "… and 1,000 more characters" in report().card("long")


def test_missed_and_needless_hand_overs(reviewer, workspace):
    add_run(workspace), add_run(workspace, route="person"), add_run(workspace, "1/hard", route="person")
    add_run(workspace, "2/angry"), add_run(workspace, "2/angry"), add_run(workspace, "2/angry", route="person")
    add_run(workspace, status="invalid")
    set_flag(workspace, CaseAddress("1/hard"), "Unfair.")
    assert (
        Report(reviewer, workspace.folder)
        .panel("hand-overs")
        .startswith(
            "Hand-overs to a person 2 missed in 3 runs that should go to a person. 2/angry "
            "1 needless in 2 runs that should not go to a person. 1/easy Missed or needless: unknown for 1 run"
        )
    )


def test_hand_overs_in_logs_are_unknown_until_the_tool_is_named(refunds, report):
    assert "unknown for 4 runs" in report().panel("hand-overs")
    with (refunds.folder / "suite.yaml").open("a") as settings:
        settings.write("handover_tool: find_order\ntools: [{name: find_order}, {name: refund}]\n")
    panel = report().panel("hand-overs")
    assert "Missed: not tested" in panel and "1 needless in 4 runs" in panel and "1 hand-over in imported" in panel


def test_tokens_and_time_of_each_version_and_unknown_is_not_zero(reviewer, workspace):
    add_run(workspace, agent="oldest", usage=Usage(seconds=600))
    add_run(workspace, agent="old")
    add_run(workspace, agent="new", usage=Usage(input_tokens=1000, output_tokens=10, seconds=1))
    add_run(workspace, agent="new", usage=Usage(input_tokens=2000, seconds=4))
    add_run(workspace, agent="new", usage=Usage(seconds=60), status="failed")
    page = Report(reviewer, workspace.folder)
    assert re.sub(r" \(\w{7}\)", "", page.panel("usage")) == (
        "Tokens and time new Tokens in 1,500 a run 3,000 in 2 runs Tokens out 10 a run 10 in 1 of 2 runs "
        "Time 2.5 s a run 5.0 s in 2 runs old not in the totals Tokens in unknown Tokens out unknown Time unknown "
        "1 more version ↓"
    )
    assert "Time 10 min a run" in page.part('id="more-versions"', "</section>")
    assert "new" not in Report(reviewer, workspace.folder, "--agent", "old").panel("usage")


def test_a_key_that_a_server_repeats_is_in_no_quote(reviewer, workspace):
    key = "a-long-private-value"
    add_run(workspace, status="invalid", error=f"Refused {key}.", details={"api_key": key})
    page = Report(reviewer, workspace.folder)
    assert "no valid turn: Refused" in page.quotes("1")[0][1] and key not in page.source


def test_a_verdict_with_no_comment_is_explained_by_the_checks_in_their_own_name(refunds, report):
    keep_all(refunds)
    refunds.mark("large", "broken", "limit")
    first, second = (text for _, text in report().quotes("limit"))
    assert first.startswith("Checks suggest: refund in turn 2") and second.endswith("says: broken in general/large")
