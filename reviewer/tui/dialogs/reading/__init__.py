"""Dialogs that only show something."""
