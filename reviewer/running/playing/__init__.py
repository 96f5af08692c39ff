"""A helper model plays the human."""
