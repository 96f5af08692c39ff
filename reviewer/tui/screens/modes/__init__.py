"""The screen where notes are grouped into failure modes, and these become rules."""
