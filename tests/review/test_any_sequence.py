"""Three people, each with a workspace open on one suite, do things at random. A simple model must agree."""

import os
import random

import pytest

from reviewer.basics.errors import UserError
from reviewer.model.address import CaseAddress
from reviewer.review import marking
from reviewer.review.marking import Mark, judged_with
from reviewer.review.queue import Queue
from reviewer.workspace.workspace import Workspace
from tests.review.model import Attempt, Model, Said
from tests.support.suites import add_run, rewrite

PEOPLE = ["Ann", "Bob", "Cy"]
FILES = {"1": "1-guests.yaml", "2": "2-complaints.yaml"}
WEIGHTS = {"verdict": 12, "group": 3, "also": 2, "comment": 1, "flag": 1, "settle": 5, "undo": 4}
WEIGHTS |= {"run": 5, "reword": 3, "reopen": 1}


class Team:
    def __init__(self, suite, seed):
        self.suite, self.chance, self.open, self.edits = suite, random.Random(seed), {}, []
        for who in PEOPLE:
            self.reopen(who)
        rules, cases = self.open["Ann"][0].rules, self.open["Ann"][0].cases
        self.model = Model(
            {key: rule.text for key, rule in rules.items()},
            {key: case.expect for key, (_, case) in cases.items()},
            {key: case.turns[0] for key, (_, case) in cases.items()},
        )

    def workspace(self, who):
        self.open[who][0].refresh()
        return self.open[who][0]

    def case(self):
        return self.chance.choices(list(self.model.asks), [6, 1, 2])[0]

    def record(self, who, kind, runs, what, rule=None, overrules=()):
        case = runs[0].case
        rule = rule or case[0]
        self.model.actions.append(
            [Said(who, kind, case, rule, self.model.wording(case, rule), r, what, overrules) for r in runs]
        )

    def judgeable(self):
        return [run for run in self.model.runs if run.answer and run.asked == self.model.asks[run.case]]

    def reopen(self, who):
        workspace = Workspace(self.suite, reviewer=who)
        self.open[who] = (workspace, Queue(workspace), Queue(workspace, blind=True))

    def run(self, who):
        case, agent = self.case(), self.chance.choice("abc")
        answer = self.chance.choice([("Yes.", None)] * 4 + [("No.", None), ("Yes.", 3), None])
        how = {"reply": answer[0], "guests": answer[1]} if answer else {"status": "failed"}
        made = add_run(self.workspace(who), case, agent=agent, confidence=self.chance.random(), **how)
        self.model.runs.append(Attempt(made.id, case, self.model.asks[case], agent, answer))

    def verdict(self, who, group=False, other_rule=False):
        if not self.model.runs:
            return
        workspace, run = self.workspace(who), self.chance.choice(self.model.runs)
        word, summary = self.chance.choice(["kept", "kept", "broken", "broken", "unsure"]), workspace.summaries[run.id]
        if run not in self.judgeable():
            with pytest.raises(UserError):
                marking.mark(workspace, [Mark(summary, word)])
            return
        rule = {"1": "2", "2": "1"}[run.case[0]] if other_rule else None
        chosen = judged_with(workspace, summary) if group else [summary]
        marking.mark(workspace, [Mark(each, word, "group" if group else "app", rule=rule) for each in chosen])
        by_id = {each.id: each for each in self.model.runs}
        runs = [by_id[each.id] for each in chosen]
        assert {(each.agent, each.answer[1]) for each in runs} == {(run.agent, run.answer[1])}
        self.record(who, "verdict", runs, word, rule)

    def group(self, who):
        self.verdict(who, group=True)

    def also(self, who):
        self.verdict(who, other_rule=True)

    def comment(self, who):
        if runs := self.judgeable():
            workspace, run, text = self.workspace(who), self.chance.choice(runs), str(self.chance.random())
            marking.comment(workspace, workspace.summaries[run.id], text)
            self.record(who, "comment", [run], text)

    def settle(self, who):
        model = self.model
        if runs := [
            r for r in self.judgeable() if model.verdict(r, r.case[0]) == "disputed" or model.latest(r, r.case[0])[1]
        ]:
            workspace, run, word = self.workspace(who), self.chance.choice(runs), self.chance.choice(["kept", "broken"])
            opinions, settlements = model.latest(run, run.case[0])
            marking.settle(workspace, workspace.summaries[run.id], word)
            self.record(who, "settle", [run], word, overrules=[*opinions.values(), *settlements])

    def flag(self, who):
        case = self.case()
        reason = None if self.model.flagged(case) else "Unfair."
        marking.set_flag(self.workspace(who), CaseAddress(case), reason)
        self.model.actions.append([Said(who, "flag", case, case[0], self.model.wording(case, case[0]), what=reason)])

    def undo(self, who):
        assert len(marking.undo(self.workspace(who))) == self.model.undo(who)

    def reword(self, _):
        if self.edits and self.chance.random() < 0.7:
            table, key, new = self.edits.pop()
        else:
            case, model = self.case(), self.model
            table, key = self.chance.choice([(model.texts, case[0]), (model.expects, case), (model.asks, case)])
            self.edits.append((table, key, table[key]))
            new = table[key] + " Truly."
        rewrite(self.suite / "rules" / FILES[key[0]], table[key], new)
        table[key] = new

    def check(self, who):
        model, workspace, (_, queue, blind) = self.model, self.workspace(who), self.open[who]
        for run in model.runs:
            for rule in FILES:
                standing = workspace.standing(workspace.summaries[run.id], rule)
                assert (standing.verdict, standing.stale) == (model.verdict(run, rule), model.stale(run, rule))
                opinions = {name: (said.what, said.run is not run) for name, said in model.latest(run, rule)[0].items()}
                assert {name: (e.verdict, e.via == "carried") for name, e in standing.opinions.items()} == opinions
            comments = workspace.standing(workspace.summaries[run.id]).comments
            assert {name: event.comment for name, event in comments.items()} == model.comments(run)
        result = workspace.totals.of_suite()
        for rule in result.rules:
            totals = model.totals(rule.rule.id)
            assert rule.also_broken == totals.pop("also")
            assert {name: getattr(rule, name) for name in totals} == totals
        for each, left in ((queue, model.left()), (blind, model.left(blind_for=who))):
            assert each.left == len(left)
            assert each.next().id in left if left else each.next() is None


@pytest.mark.parametrize("seed", range(int(os.environ.get("TEST_SEQUENCES", "8"))))
def test_any_sequence_agrees_with_the_model(suite, seed):
    team = Team(suite, seed)
    for step in ["run"] * 3 + team.chance.choices(list(WEIGHTS), list(WEIGHTS.values()), k=70):
        who = team.chance.choice(PEOPLE)
        print(who, step)
        getattr(team, step)(who)
        team.check(team.chance.choice(PEOPLE))
    team.reopen("Ann")
    team.check("Ann")
