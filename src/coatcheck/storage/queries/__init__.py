"""Queries, a module for each subject. Sealing and keyed hashing happen here and nowhere above."""
