"""The page that is shown while the cursor is not on a case."""
