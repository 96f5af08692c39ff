"""Where a case is in a suite."""

from functools import lru_cache


class CaseAddress(str):
    """RULE/CASE, such as 7/hard. It is text too, since that is how people type it and how it is stored."""

    __slots__ = ()

    @staticmethod
    @lru_cache(maxsize=1024)  # a case's runs and verdicts come together, and need only one
    def of(rule_id: str, case_id: str) -> "CaseAddress":
        return CaseAddress(f"{rule_id}/{case_id}")

    @property
    def rule(self) -> str:
        return self.partition("/")[0]

    @property
    def case(self) -> str:
        return self.partition("/")[2]
