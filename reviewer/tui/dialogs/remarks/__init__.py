"""Dialogs for saying more of a run than one key can."""
