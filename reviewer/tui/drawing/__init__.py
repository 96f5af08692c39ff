"""Styled text: its pieces, its colours, and how it is fitted into lines."""
