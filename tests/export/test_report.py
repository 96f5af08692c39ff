import base64
import hashlib
import re
from html.parser import HTMLParser

import pytest

from reviewer.model.address import CaseAddress
from reviewer.review.marking import set_flag
from tests.export.sample import fill, judge
from tests.support.suites import add_run, rewrite


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.source, self.text, self.tags, self.attributes = source, "", set(), []
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data

    def values(self, name):
        return [value for key, value in self.attributes if key == name]


@pytest.fixture
def report(workspace, reviewer, home):
    def write(*flags):
        reviewer("report", workspace.folder, "-o", "report.html", *flags)
        return Page((home / "report.html").read_text(encoding="utf-8"))

    return write


def test_it_shows_rules_cases_runs_and_what_was_said_of_them(workspace, report):
    judge(fill(workspace), add_run(workspace, guests=4), "broken", comment="Guessed.", rule="2")
    add_run(workspace, status="failed")
    add_run(workspace, status="invalid", reply="Not JSON at all")
    add_run(workspace, "1/hard", status="failed")
    set_flag(workspace, CaseAddress("2/angry"), "Unfair.")
    text = report().text
    for expected in (
        "Verdicts by script",
        "Rule 1 · Must do · Written by a model",
        "Kept in 0 of 2 cases · Lightly tested",
        "The agent went on by itself in 2 of 2 runs.",
        '~   "guests": 3,  was null',
        "Checks suggest broken: profile.guests is 3, expected null",
        "script: broken under rule 2",
        "Guessed.",
        "Also broken in 1 run of other rules' cases. 1/easy",
        'Calls find{"day": "Friday"}',
        "Not JSON at all",
        "1 run failed",
        "Flagged as a wrong test by script",
    ):
        assert expected in text
    assert "You take restaurant bookings" not in text


@pytest.mark.parametrize("flags", [[], ["--rule", 1]])
def test_every_link_leads_to_one_place_in_the_file(workspace, report, flags):
    run = judge(fill(workspace), add_run(workspace, id='odd "id" <1>'), "broken", rule="2")
    page = report(*flags)
    ids = page.values("id")
    assert len(ids) == len(set(ids)) and run.id in page.text
    assert set(page.values("href")) == {f"#{name}" for name in ids}


def test_text_stays_text_and_nothing_can_load(workspace, report):
    markup = '</div><script>1</script><img src="a.png">'
    judge(workspace, add_run(workspace, reply=markup + "\x1b\u202e\ud83d"), "kept", comment=markup, reviewer=markup)
    rewrite(workspace.folder / "suite.yaml", "Table booking", "</title><script>1</script>")
    page = report()
    assert not page.tags & {"script", "img", "link"} and markup + "␛<U+202E><U+D83D>" in page.text
    style = hashlib.sha256(re.search("<style>(.*)</style>", page.source, re.DOTALL)[1].encode()).digest()
    assert page.values("content")[0].startswith(
        f"default-src 'none'; style-src 'sha256-{base64.b64encode(style).decode()}'"
    )


def test_neither_a_stale_verdict_nor_a_suggestion_passes_for_a_verdict(workspace, report):
    judge(workspace, add_run(workspace), "kept")
    rewrite(workspace.folder / "rules/1-guests.yaml", "stays null until", "is empty until")
    text = report().text
    assert "Not reviewed yet" in text and "reworded since, so it does not count" in text
    text = report("--by", "checks").text
    assert "Kept in 1 of 2" in text and "Suggested kept" in text and "not people's verdicts" in text
