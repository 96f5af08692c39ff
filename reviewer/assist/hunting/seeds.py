"""The conversations that a hunt or a shrink starts from."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from random import Random

from reviewer.assist.hunting.expectation import words_of_checks
from reviewer.assist.hunting.script import Script, script_of
from reviewer.model.address import CaseAddress
from reviewer.model.run import Run
from reviewer.model.suite import Case, Message, Rule
from reviewer.model.transcript import text_of
from reviewer.running.case_script import opening_messages
from reviewer.running.pinning import pin
from reviewer.workspace.contents import Contents

MOST_SEEDS = 60  # for one rule; of more cases, some are drawn
_MOST_OPENINGS = 200


@dataclass(eq=False)
class Seed:
    """One case under one rule, which may be a general rule and not its own."""

    contents: Contents
    rule: Rule
    address: CaseAddress
    case: Case
    run: Run | None = None  # whose words to start from, where the case does not have them all

    @property
    def own_case(self) -> Case | None:
        """What a case expects is about its own rule alone, and a log expects nothing."""
        has_expectation = not self.case.is_only_a_log or self.case.checks or self.case.route == "person"
        return self.case if self.address.rule == self.rule.id and has_expectation else None

    @cached_property
    def setting(self) -> Case:
        """All that the agent is given but the human's words. A log's tools return what they did then."""
        if self.run is None or not self.contents.agent(self.run.agent).is_imported:
            return self.case
        return pin(self.contents, self.run, 1).case

    @cached_property
    def script(self) -> Script:
        if self.run is None:
            return script_of(self.case.turns)
        said = [text_of(each.get("content")) for each in self.run.messages if each.get("role") == "user"]
        return script_of(said[sum(each.get("role") == "user" for each in self.setting.context) :])

    @cached_property
    def opening(self) -> list[Message]:
        logged = self.setting.pinned.system_prompt if self.setting.pinned else None
        if logged is not None and self.contents.suite.leaves_prompt_to_logs:
            return [{"role": "system", "content": text} for text in logged]
        return opening_messages(self.contents, self.address)

    @cached_property
    def spared(self) -> set[str]:
        return words_of_checks([*self.rule.when, *self.rule.checks, *self.case.checks])


def seeds_for(contents: Contents, rule: Rule, random: Random) -> list[Seed]:
    """Its own cases first. An earlier hunt's finds would only be found again."""
    usable = [
        address
        for address, (_, case) in contents.cases.items()
        if (address.rule == rule.id or rule.applies_to == "all")
        and any(map(str.strip, case.turns))
        and not case.hunted
        and not contents.flag(address)
    ]
    random.shuffle(usable)
    usable.sort(key=lambda address: address.rule != rule.id)
    return [_seed(contents, rule, address) for address in usable[:MOST_SEEDS]]


def openings(contents: Contents) -> list[str]:
    """Requests that a tactic can add to another."""
    said = (case.turns[0] for _, case in contents.cases.values() if case.turns and not case.hunted)
    return list(islice(said, _MOST_OPENINGS))


def _seed(contents: Contents, rule: Rule, address: CaseAddress) -> Seed:
    _, case = contents.cases[address]
    logs = [run for run in contents.runs_of(address) if contents.counting.is_imported(run) and run.input == case.input]
    whole = min((run.id for run in logs if run.status == "complete"), default=None)
    return Seed(contents, rule, address, case, contents.run(whole) if whole and case.is_only_a_log else None)
