"""A model behind an OpenAI-compatible address, in each server's dialect."""
