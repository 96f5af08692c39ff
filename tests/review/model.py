"""What the numbers should be, worked out the slow and plain way. It shares no code with the product."""

from dataclasses import dataclass, field


@dataclass(eq=False)
class Attempt:
    id: str
    case: str
    asked: str
    agent: str
    answer: tuple | None  # None if it failed


@dataclass(eq=False)
class Said:
    who: str
    kind: str
    case: str
    rule: str
    wording: tuple
    run: Attempt | None = None
    what: str | None = None
    overrules: list = field(default_factory=list)


class Model:
    def __init__(self, texts, expects, asks):
        self.texts, self.expects, self.asks = texts, expects, asks
        self.runs = []
        self.actions = []  # each a list of Said; an undo simply removes one

    def wording(self, case, rule):
        return self.texts[rule], self.asks[case], self.expects[case] if case[0] == rule else None

    def undo(self, who):
        mine = [action for action in self.actions if action[0].who == who]
        if mine:
            self.actions.remove(mine[-1])
        return len(mine[-1]) if mine else 0

    @property
    def log(self):
        return [said for action in self.actions for said in action]

    def inherits(self, run, source):
        if run.agent == source.agent or (run.case, run.asked, run.answer) != (source.case, source.asked, source.answer):
            return False
        agents = [r.agent for r in self.runs if (r.case, r.asked) == (run.case, run.asked) and r.answer]
        return run.agent in agents[agents.index(source.agent) :]

    def about(self, run, rule):
        """Carried ones first, so that the run's own replace them."""
        given = [said for said in self.log if said.rule == rule and said.kind in ("verdict", "settle")]
        return [s for s in given if self.inherits(run, s.run)] + [s for s in given if s.run is run]

    def latest(self, run, rule):
        """Each person's verdict, and the settlements that their makers have not gone back on."""
        current = [said for said in self.about(run, rule) if said.wording == self.wording(run.case, rule)]
        opinions = {said.who: said for said in current if said.kind == "verdict"}
        settlements = []
        for settlement in {said.who: said for said in current if said.kind == "settle"}.values():
            own = opinions.get(settlement.who)
            if not own or own.what == settlement.what or self.log.index(own) < self.log.index(settlement):
                settlements.append(settlement)
        return opinions, settlements

    def verdict(self, run, rule):
        opinions, settlements = self.latest(run, rule)
        words = {s.what for s in [*opinions.values(), *settlements] if not any(s in t.overrules for t in settlements)}
        if {"kept", "broken"} <= words:
            return "disputed"
        return next((word for word in ("broken", "kept", "unsure") if word in words), None)

    def stale(self, run, rule):
        return bool(self.about(run, rule)) and self.verdict(run, rule) is None

    def comments(self, run):
        return {said.who: said.what for said in self.log if said.kind == "comment" and said.run is run}

    def flagged(self, case):
        flags = [s for s in self.log if s.kind == "flag" and (s.case, s.wording) == (case, self.wording(case, case[0]))]
        return bool(flags and flags[-1].what)

    def counted(self, case):
        whole = [run for run in self.runs if (run.case, run.asked) == (case, self.asks[case]) and run.answer]
        return [run for run in whole if run.agent == whole[-1].agent]

    def totals(self, rule):
        cases = [case for case in self.asks if case[0] == rule and not self.flagged(case)]
        words = [[self.verdict(run, rule) for run in self.counted(case)] for case in cases]
        others = [run for case in self.asks if case[0] != rule for run in self.counted(case)]
        return {
            "of": len(cases),
            "kept": sum(set(each) == {"kept"} for each in words),
            "broken": sum("broken" in each for each in words),
            "runs": sum(map(len, words)),
            "reviewed": sum(word is not None for each in words for word in each),
            "stale": sum(self.stale(run, rule) for case in cases for run in self.counted(case)),
            "also": sum(self.verdict(run, rule) in ("broken", "disputed") for run in others),
        }

    def left(self, blind_for=None):
        runs = [run for case in self.asks if not self.flagged(case) for run in self.counted(case)]
        if blind_for:
            return {run.id for run in runs if blind_for not in self.latest(run, run.case[0])[0]}
        return {run.id for run in runs if self.verdict(run, run.case[0]) is None}
