"""The result of every rule, kept up to date a case at a time."""

from collections.abc import Callable

from reviewer.basics.lazy_list import LazyList
from reviewer.model.address import CaseAddress
from reviewer.model.suite import Rule
from reviewer.model.totals.case_count import CaseCount
from reviewer.model.totals.results import CaseResult, RuleResult
from reviewer.workspace.contents import Contents
from reviewer.workspace.saved_results import SavedResults


class RuleResults:
    """It starts from the `saved` results if there are any, and else counts every case."""

    def __init__(
        self, contents: Contents, result_of: Callable[[CaseAddress], CaseResult], saved: SavedResults | None
    ) -> None:
        self._result_of, self._saved = result_of, saved
        self._counted: dict[CaseAddress, CaseResult] = {}
        self.by_rule = {rule.id: self._empty_result(rule) for rule in contents.rules.values()}
        if saved:
            self._start_from(saved)
        else:
            contents.store.read_whole_index()
        for address in sorted(filter(contents.cases.__contains__, saved.changed)) if saved else contents.cases:
            self.count_again(address)

    def count_again(self, address: CaseAddress) -> None:
        result, before = self._result_of(address), self._as_counted(address)
        own, now = self.by_rule[result.rule.id], result.adds
        self._counted[address] = result
        if before:
            own.count(before, -1)
        own.count(now, 1)
        if now.is_notable or (before and before.is_notable):
            self._note(address, now, before)

    def _as_counted(self, address: CaseAddress) -> CaseCount | None:
        if address in self._counted:
            return self._counted[address].adds
        return self._saved.of_case(address).adds if self._saved else None

    def _start_from(self, saved: SavedResults) -> None:
        for rule_id, kinds in saved.sums.kinds.items():
            for kind, times in kinds.items():
                self.by_rule[rule_id].count(kind, times)
        for address, case in saved.sums.notable.items():
            self._note(address, case, None)

    def _note(self, address: CaseAddress, case: CaseCount, before: CaseCount | None) -> None:
        self.by_rule[address.rule].note_own_case(address, case)
        for rule_id, _ in (*case.also_breaks, *(before.also_breaks if before else ())):
            self.by_rule[rule_id].note_other_case(address, case)

    def _empty_result(self, rule: Rule) -> RuleResult:
        case_ids = rule.case_ids

        def address_at(place: int) -> CaseAddress:
            return CaseAddress(f"{rule.id}/{case_ids[place]}")

        def case_at(place: int) -> CaseResult:
            address = address_at(place)
            return self._counted.get(address) or self._result_of(address)

        def count_at(place: int) -> CaseCount:
            return self._as_counted(address_at(place)) or case_at(place).adds

        return RuleResult(rule, LazyList(len(case_ids), case_at), LazyList(len(case_ids), count_at))
