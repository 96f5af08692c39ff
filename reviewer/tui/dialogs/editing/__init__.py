"""Dialogs that change the suite."""
