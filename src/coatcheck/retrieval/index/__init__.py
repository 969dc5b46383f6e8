"""The keyword and vector indexes, in either database."""
