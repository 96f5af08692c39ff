"""From YAML text to models, with the line of each mistake."""
