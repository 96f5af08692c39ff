"""From the pieces that an agent sends to a checked turn."""
