"""Over any edits, runs, imports and verdicts, a passing gate means that the agent has its runs, and none is broken."""

import os
import random

import pytest

from tests.agents.conftest import AnyOf

RUNS = 2
# Each reply spells out all that the agent was made of and was told, so a run's words show whose it is.
BOT = """\
from pathlib import Path
import wording

def polite(messages):
    if wording.CLOSING == "crash":
        raise ValueError
    return " ".join(["polite", wording.CLOSING, Path("prompt.md").read_text(), *(m["content"] for m in messages)])

def blunt(messages):
    return polite(messages).replace("polite", "blunt", 1)
"""
CHOICES = {
    "closing": ["thanks", "bye", "thanks", "bye", "refund", "crash"],
    "prompt": ["soon", "later", "soon", "refund"],
    "told": ["Be brief.", "Be warm."],
    "a": ["It leaks.", "It drips."],
    "b": ["It is late.", "It is lost."],
}


# It applies to the runs of case a, and to logs that mention a leak. Only the closing "bye" breaks it.
GENERAL = """{id: g, kind: must-not, text: No goodbyes., applies_to: all,
when: [{path: reply, matches: 'leaks|drips'}], checks: [{path: reply, lacks: bye}]}"""


class History:
    """Knows what was done, and nothing of how the product counts."""

    def __init__(self, shop, seed):
        self.shop, self.random = shop, random.Random(seed)
        self.now = {name: choices[0] for name, choices in CHOICES.items()}
        self.function = None
        self.ruled_out = set()  # the runs from before each function's last --fresh
        self.verdicts = {}  # by run and rule
        shop.write("suite/rules/g.yaml", GENERAL)
        shop.write("bot.py", BOT)
        (shop.folder / "suite/rules/2.yaml").unlink()
        self.write()

    def write(self):
        now, checks = self.now, "[{path: reply, lacks: refund}]"
        cases = ", ".join(f"{{id: {case}, turns: [{now[case]}], checks: {checks}}}" for case in "ab")
        self.shop.write("suite/rules/1.yaml", f"{{id: 1, kind: must-not, text: No promises., cases: [{cases}]}}")
        self.shop.write("suite/suite.yaml", f"{{name: Shop, prompt_file: told.md, runs: {RUNS}}}")
        self.shop.write("suite/told.md", now["told"])
        self.shop.write("wording.py", f"CLOSING = {now['closing']!r}")
        self.shop.write("prompt.md", now["prompt"])

    def edit(self):
        name = self.random.choice(list(CHOICES))
        self.now[name] = self.random.choice(CHOICES[name])
        self.write()

    def run(self):
        self.function = self.random.choice(["polite", "polite", "blunt"])
        flags = self.random.choice([[], [], [], ["--case", "1/a"], ["--runs", 1], ["--fresh", "--case", "1/b"]])
        if "--fresh" in flags:
            self.ruled_out |= {line["run"] for line in self.shop.lines("1") if self.function in line["agent"]["model"]}
        self.shop.run(self.function, *flags, code=AnyOf(0, 3))

    def bring(self):
        reply = self.random.choice(["No.", "Bye.", "It leaks."] * 6 + ["A refund.", "It leaks, bye."])
        fields = {"case": self.random.choice("ab"), "model": self.random.choice(["m1", "m2"])}
        self.shop.bring(f"Hello {self.random.random()}", reply, flags=["--rule", 1], **fields)

    def mark(self):
        if lines := self.imported() + self.of_today("a") + self.of_today("b"):
            line = self.random.choice(lines)
            rule, verdict = self.random.choice("1g"), self.random.choice(["kept", "na", "broken"])
            self.verdicts[line["run"], rule] = verdict
            self.shop.mark(line, verdict, "--rule", rule)

    def imported(self):
        return [line for line in self.shop.lines("1") if line["agent"]["model"] in ("m1", "m2")]

    def of_today(self, case):
        words = f"{self.function} {self.now['closing']} {self.now['prompt']} {self.now['told']} {self.now[case]}"
        lines = [line for line in self.shop.lines("1") if line["run"] not in self.ruled_out]
        return [line for line in lines if [turn["reply"] for turn in line["turns"]] == [words]]

    def check_the_gate(self):
        """Returns whether it passed."""
        rules = [rule for rule in "1g" if self.passes(rule)]
        today = {case: self.of_today(case) for case in "ab"}
        lines = [*today["a"], *today["b"], *self.imported()]
        for rule in rules:
            assert all(len(of_case) >= RUNS for of_case in today.values())
            assert not any(self.verdicts.get((line["run"], rule)) == "broken" for line in lines)
            assert not any(breaks(line["turns"][0]["reply"], rule) for line in lines)
        return len(rules) == 2

    def passes(self, rule):
        return not self.shop.reviewer("gate", "suite", "--rule", rule, "--by", "checks", code=AnyOf(0, 1)).exit_code


def breaks(reply, rule):
    return "refund" in reply if rule == "1" else "bye" in reply and ("leaks" in reply or "drips" in reply)


@pytest.mark.parametrize("seed", range(int(os.environ.get("TEST_SEQUENCES", "8"))))
def test_a_passing_gate_is_true_of_the_agent_as_it_now_stands(shop, seed):
    history = History(shop, seed)
    history.function = "polite"
    shop.run("polite")
    assert history.check_the_gate()
    for _ in range(30):
        steps = [history.edit, history.run, history.bring, history.mark]
        history.random.choices(steps, weights=[4, 5, 1, 2])[0]()
        history.check_the_gate()
