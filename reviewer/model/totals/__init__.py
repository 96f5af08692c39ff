"""From verdicts to where each run, case and rule stands."""
