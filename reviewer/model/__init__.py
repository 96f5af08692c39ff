"""The nouns of the product, and pure functions over them. No files, network, prompts or screen."""
