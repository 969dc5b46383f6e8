"""Optional models that find people on top of the built-in rules."""
