"""A measurement beside its baseline, as a row of a Markdown table."""

from dataclasses import dataclass
from statistics import median, quantiles

HEADER = "| work | measured | baseline | ratio | target | goal |\n|---|---|---|---|---|---|"


class Sample(float):
    """One number that stands for several measurements, and knows their range."""

    def __new__(cls, number, taken):
        sample = super().__new__(cls, number)
        sample.lowest, sample.highest = min(taken), max(taken)
        return sample


def middle(taken):
    return Sample(median(taken), taken)


def p95(taken):
    return Sample(quantiles(taken, n=20, method="inclusive")[-1], taken)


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
        form = f",.{ {'s': 2, 'ms': 1}.get(self.unit, 0) }f"
        ends = [format(end, form) for end in (number.lowest, number.highest)] if isinstance(number, Sample) else []
        return f"{number:{form}} {self.unit}" + (f" ({'-'.join(ends)})" if len(set(ends)) > 1 else "")

    def _held(self, value, limit, unit):
        if limit is None:
            return ""
        is_met = value >= limit if self.is_floor else value <= limit
        return f"{limit:g}{unit} {'met' if is_met else '**missed**'}"
