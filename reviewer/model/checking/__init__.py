"""What a case's checks make of a run."""
