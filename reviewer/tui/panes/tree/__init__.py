"""The tree of rules and cases."""
