"""Sets to fine-tune on."""
