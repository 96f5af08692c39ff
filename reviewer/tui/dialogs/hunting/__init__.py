"""Starting a hunt or a shrink from the app, following it, and reading what came of it."""
