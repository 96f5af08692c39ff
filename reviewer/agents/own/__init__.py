"""The user's own agent: a Python function or an HTTP service."""
