"""The review loop: which run comes next, and what a person says of it."""
