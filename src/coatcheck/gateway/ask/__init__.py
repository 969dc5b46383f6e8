"""Asking a question of one's own messages and documents."""
