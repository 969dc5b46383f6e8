"""Finding names without knowing them: suspect words, the runs they form, and their roles."""
