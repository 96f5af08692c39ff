"""The rule pages as one HTML file that loads nothing and runs no script."""
