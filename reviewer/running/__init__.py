"""Runs as they happen: batches, talk and replays."""
