"""The screen that the app opens on."""
