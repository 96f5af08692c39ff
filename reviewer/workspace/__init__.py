"""A suite together with its store, and the questions that every feature asks of the two."""
