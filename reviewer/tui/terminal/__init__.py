"""Dealing with the terminal itself: the order and timing of keys, signals and crash reports."""
