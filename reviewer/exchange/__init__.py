"""Import and export: between a workspace and the files that `formats` reads and writes."""
