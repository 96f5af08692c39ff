"""A module for each format that `import` reads."""
