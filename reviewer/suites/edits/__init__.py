"""Changes to a suite's files that keep their comments and layout."""
