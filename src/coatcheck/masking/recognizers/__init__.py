"""Presidio recognisers, one to a file."""
