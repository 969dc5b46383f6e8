"""The SQL of owners and their keys."""
