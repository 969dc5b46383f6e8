"""Imports: which messages are new, and all that is derived from them."""
