"""Forgetting a message, a value, a session or an owner, everywhere and for good."""
