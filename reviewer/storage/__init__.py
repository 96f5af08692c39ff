"""Runs, verdicts and suggestions on disk. Each process writes only files of its own, so there are no locks."""
