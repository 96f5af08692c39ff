import json

from reviewer.model.run import AgentVersion
from tests.evidence.verdicts import give
from tests.support.suites import add_run


def test_each_kind_of_change_is_told_apart(many, reviewer, suite):
    workspace = many(6)
    pairs = [("broken", "kept"), ("kept", "broken"), ("kept", "kept"), ("broken", "broken"), ("kept", "unsure")]
    for n, verdicts in enumerate(pairs):
        for agent, verdict in zip(("first", "second"), verdicts, strict=True):
            give(workspace, add_run(workspace, f"1/c{n}", agent=agent, reply=agent), verdict)
    found = json.loads(reviewer("compare", suite, "first", "second", "--json").stdout)
    changes = {case["case"]: case["change"] for case in found["cases"]}
    assert changes == {
        "1/c0": "fixed", "1/c1": "broke", "1/c2": "stayed_kept", "1/c3": "stayed_broken", "1/c4": "undecided",
    }  # fmt: skip
    assert (found["fixed"], found["broke"], found["p_value"], found["notes"]) == (1, 1, 1, [])
    assert "could be chance" in reviewer("compare", suite, "first", "second").stdout


def test_six_fixes_are_more_than_noise_however_many_repeats_each_has(many, reviewer, suite):
    workspace = many(6)
    for address in workspace.cases:
        for _ in range(2):
            add_run(workspace, address, route="person")
            add_run(workspace, address, agent="second")
    better = reviewer("compare", suite, "first", "second", "--by", "checks").stdout
    assert "better by more than chance: luck alone gives a change this large 3.1% of the time" in better
    assert "not people's verdicts" in better
    assert "worse by more" in reviewer("compare", suite, "second", "first", "--by", "checks").stdout
    assert "nothing can be compared yet" in reviewer("compare", suite, "first", "second").stdout


def test_the_pair_shows_the_run_that_broke_and_uneven_repeats_are_pointed_out(workspace, reviewer, suite):
    old = add_run(workspace)
    give(workspace, old, "kept")
    add_run(workspace, agent="second")
    broken = add_run(workspace, agent="second", guests=2)
    give(workspace, broken, "broken")
    text = reviewer("compare", suite, "first", "second").stdout
    assert f"old {old.id}, turn 1: guests null\n    new {broken.id}, turn 1: guests 2\n" in text
    assert "numbers of repeats differ in 1 case" in text


def test_a_name_that_versions_share_means_the_newest(workspace, reviewer, suite):
    hashes = [add_run(workspace, agent=name).agent for name in "abc"]
    workspace.add_runs([], [AgentVersion(version=version, name="small", model="small") for version in hashes])

    def sides(old, new):
        found = json.loads(reviewer("compare", suite, old, new, "--json").stdout)
        assert "3 versions are named small" in found["notes"][0]
        return [found["old"]["version"], found["new"]["version"]]

    assert sides("small", "small") == hashes[1:]
    assert sides(hashes[0][:7], "small") == hashes[::2]


def test_versions_that_cannot_be_compared_are_refused(workspace, reviewer, suite):
    add_run(workspace)
    add_run(workspace, agent="down", status="failed")
    assert "same agent version" in reviewer("compare", suite, "first", "first", code=2).stderr
    assert "Every run of 'down' failed" in reviewer("compare", suite, "first", "down", code=2).stderr
    assert "There are: first" in reviewer("compare", suite, "first", "nobody", code=2).stderr
