"""From another tool's messages to a run's messages and turns."""
