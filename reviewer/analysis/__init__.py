"""What the verdicts add up to: the gate, comparisons, agreement and the estimate."""
