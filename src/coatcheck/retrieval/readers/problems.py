"""The failure of one row, which does not stop its file."""

CUT_SHORT = "the file is cut short here; export or copy it again to get the rest"


class BadRow(Exception):
    """Becomes a `SkippedRow`. Its message names the cause and never quotes the row."""
