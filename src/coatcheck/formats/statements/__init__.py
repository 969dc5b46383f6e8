"""Bank statements in tables."""
