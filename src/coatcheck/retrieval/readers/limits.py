"""How much the readers accept. docs/importing.md states the same figures."""

_MEGABYTE = 1024 * 1024

MAX_TEXT_LENGTH = 10_000
MAX_ID_LENGTH = 200
MAX_SENDER_LENGTH = 200

MAX_RECORD_LENGTH = 16 * _MEGABYTE
"""One line or JSON record, in characters: some exports hold an MMS's pictures inline."""
MAX_JSON_WRAPPERS = 8
"""Lists and objects around the messages."""
MAX_TITLE_ROWS = 100
"""Rows that are not empty above a table's header."""
MAX_COLUMNS = 500
MAX_ROW_LINES = 1_000
"""Of one CSV row, whose quoted cells can hold line breaks."""
MAX_PIPE_BYTES = 256 * _MEGABYTE
"""A pipe is held in memory: it is read more than once, and private text goes in no file."""

MAX_ZIP_MEMBER_BYTES = 4096 * _MEGABYTE
MAX_ZIP_EXPANSION = 200
"""Unpacked size over packed size. Real exports reach about 30."""
MAX_WORKBOOK_BYTES = 256 * _MEGABYTE
"""Unpacked. A workbook is held in memory."""
MAX_WORKBOOK_CELLS = 10_000_000

REPEAT_WINDOW = 100_000
"""How many different rows are remembered when identical ones are counted."""
