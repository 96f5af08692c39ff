"""Logs in which one conversation lies across many rows: spans, model calls, batches. Start at `joining.py`."""
