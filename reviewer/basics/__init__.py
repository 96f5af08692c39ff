"""What every layer needs and none owns: errors, text, hashes, keys and safe writes."""
