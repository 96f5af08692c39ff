"""Looks for conversations that break a rule, and cuts them down. docs/hunting.md says how."""
