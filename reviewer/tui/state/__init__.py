"""What the app knows while it is open, apart from any widget."""
