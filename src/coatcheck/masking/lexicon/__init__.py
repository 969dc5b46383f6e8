"""Which words are ordinary, and which are names."""
