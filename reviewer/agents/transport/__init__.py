"""HTTP to one server: its address and key, retries, streams and errors."""
