"""From a file's bytes to rows that know their place."""
