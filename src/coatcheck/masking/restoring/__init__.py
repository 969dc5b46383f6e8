"""Putting values back: exactly for `unmask`, and forgivingly for what a model writes."""
