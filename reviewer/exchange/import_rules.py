"""The rules and cases that an import would add to a suite."""

from unicodedata import normalize

from reviewer.basics.errors import UserError
from reviewer.basics.text import listed
from reviewer.exchange.import_scratch import DiskMap, Scratch
from reviewer.formats.readers.conversations.imported_transcript import as_id
from reviewer.formats.readers.files.rows import BadRow, shown
from reviewer.formats.sheets import whole_number
from reviewer.model.suite import Case, Rule, Suite

GENERAL_ID = "general"
GENERAL_TEXT = "The agent helps with what the human asked, says nothing false, and keeps to its instructions."


class NewRules:
    def __init__(self, suite: Suite | None, wanted: str | None, scratch: Scratch) -> None:
        """`suite` is None while it is being made. `wanted` is the rule for rows that name none."""
        self.wanted = wanted
        self.rules: dict[str, Rule] = {}
        self.cases: dict[str, DiskMap[Case]] = {}  # by rule, whether that is new or not
        self.known = 0  # cases of a sheet that were there already
        self.expect_a_hand_over = False  # whether any new case does
        self.checked_otherwise: set[str] = set()  # rules that an export has too, with other checks
        self._scratch = scratch
        self._making = suite is None
        self._old = {rule.id: rule for rule in suite.rules} if suite else {}
        self._old_cases = {(rule.id, case.id): case for rule in self._old.values() for case in rule.cases}
        if wanted is not None:
            try:
                self.wanted = self._find(wanted)
            except BadRow as error:
                raise UserError(f"--rule: {error}") from None

    def choose(self, named: str) -> str:
        """The id of the rule for a row. If there is none of that id yet, its first case makes it."""
        return self._find(named or self.wanted or GENERAL_ID)

    def rule(self, rule_id: str) -> Rule | None:
        return self._old.get(rule_id) or self.rules.get(rule_id)

    def case(self, rule_id: str, case_id: str) -> Case | None:
        new = self.cases.get(rule_id)
        return self._old_cases.get((rule_id, case_id)) or (new.get(case_id) if new else None)

    def is_new(self, rule_id: str) -> bool:
        return rule_id not in self._old

    @property
    def passed_by(self) -> list[str]:
        """The suite's own rules, if new cases go under the general one for want of --rule."""
        if self.wanted or GENERAL_ID not in self.cases:
            return []
        return [rule.id for rule in self._old.values() if rule.id != GENERAL_ID and not rule.draft]

    def add_rule(self, rule: Rule) -> None:
        if self.rule(rule.id) is None:
            self.rules[rule.id] = rule

    def compare_checks(self, exported: Rule) -> None:
        old = self._old.get(exported.id)
        if old and (old.applies_to, old.when, old.checks) != (exported.applies_to, exported.when, exported.checks):
            self.checked_otherwise.add(old.id)

    def add_case(self, rule_id: str, case: Case) -> None:
        if self.rule(rule_id) is None:
            self.add_rule(Rule(id=rule_id, kind="must-do", written_by="model", text=GENERAL_TEXT))
        if (rule_id, case.id) in self._old_cases:
            return
        if rule_id not in self.cases:
            self.cases[rule_id] = self._scratch.new_map()
        if case.id not in self.cases[rule_id]:
            self.cases[rule_id][case.id] = case
            self.expect_a_hand_over |= case.route == "person"

    def _find(self, typed: str) -> str:
        rule = self.rule(typed) or self.rule(whole_number(normalize("NFKC", typed).lower()))
        if rule and rule.draft:
            raise BadRow(f"Rule {rule.id} is a draft. Accept it in the app first.")
        if rule:
            return rule.id
        if not typed or as_id(typed) != typed:
            raise BadRow(f"{shown(typed)} cannot be the id of a rule. Use a number or a word, with no / in it.")
        if not self._making and typed != GENERAL_ID:  # in a suite that has its rules, this is more likely a slip
            or_use = f", or use: {listed(self._old, 10)}" if self._old else ""
            raise BadRow(f"The suite has no rule {shown(typed)}. Add it first{or_use}.")
        return whole_number(typed)
