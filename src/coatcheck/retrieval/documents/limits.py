"""How much the knowledge base accepts. docs/documents.md states the same figures."""

from coatcheck.errors import TooLarge

_MEGABYTE = 1024 * 1024

MAX_FILE_BYTES = 128 * _MEGABYTE
MAX_CHARACTERS = 4_000_000
"""Of one document's text, which detection reads in one piece."""
MAX_PAGES = 5_000
MAX_MARKUP_BYTES = 64 * _MEGABYTE
"""Of a web page, or of one unpacked part of a Word document."""
MAX_TAGS = 2_000_000
"""Of the same. Parsed, a tag takes fifty times the bytes that it is written in."""

# These three hold for an archive together with all the archives inside it.
MAX_ARCHIVE_BYTES = 512 * _MEGABYTE
MAX_ARCHIVE_FILES = 10_000
MAX_ARCHIVE_DEPTH = 3

MAX_NAME_LENGTH = 500
MAX_METADATA_BYTES = 16 * 1024


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise TooLarge(f"The file is over {MAX_FILE_BYTES >> 20} MB. Split it.")


def check_tags(markup: bytes) -> None:
    if markup.count(b"<") > MAX_TAGS:
        raise TooLarge(f"Its markup has over {MAX_TAGS:,} tags. Split it.")


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise TooLarge(f"Its text is over {MAX_CHARACTERS:,} characters. Split it.")
