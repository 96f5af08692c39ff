"""Other tools' files, read into one shape. There is a module for each source, and `detect` tells them apart."""
