"""Other tools' files, read into one shape. Start at `detect.read_file`. To add a format, see `sources/__init__.py`."""
