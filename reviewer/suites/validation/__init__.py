"""Mistakes in what a suite's values mean."""
