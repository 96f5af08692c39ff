"""Where a case is in a suite."""


class CaseAddress(str):
    """RULE/CASE, such as 7/hard. It is text too, since that is how people type it and how it is stored."""

    __slots__ = ()

    @classmethod
    def of(cls, rule_id: str, case_id: str) -> "CaseAddress":
        return cls(f"{rule_id}/{case_id}")

    @property
    def rule(self) -> str:
        return self.partition("/")[0]

    @property
    def case(self) -> str:
        return self.partition("/")[2]
