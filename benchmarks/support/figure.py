"""A measurement beside its baseline, as a row of a Markdown table."""

from dataclasses import dataclass

HEADER = "| work | measured | baseline | ratio | target | goal |\n|---|---|---|---|---|---|"


@dataclass
class Figure:
    work: str
    value: float
    baseline: float
    unit: str
    target: float | None = None  # the highest ratio that passes
    goal: float | None = None
    under: float | None = None  # a target for the value itself
    is_floor: bool = False  # higher is better, so the target and the goal are the lowest ratios that pass

    def row(self):
        ratio = self.value / self.baseline
        target = (
            self._held(self.value, self.under, f" {self.unit}") if self.under else self._held(ratio, self.target, "x")
        )
        amounts = [self._amount(self.value), self._amount(self.baseline), f"{ratio:.2f}x"]
        return f"| {' | '.join([self.work, *amounts, target, self._held(ratio, self.goal, 'x')])} |"

    def _amount(self, number):
        return f"{number:,.{ {'s': 2, 'ms': 1}.get(self.unit, 0) }f} {self.unit}"

    def _held(self, value, limit, unit):
        if limit is None:
            return ""
        is_met = value >= limit if self.is_floor else value <= limit
        return f"{limit:g}{unit} {'met' if is_met else '**missed**'}"
