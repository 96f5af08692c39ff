"""Other tools' files, in and out. Nothing here knows of a suite's folder or its store."""
