"""A transcript, with the profile or the tool calls beside it."""
