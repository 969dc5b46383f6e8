"""Brings text to one form, so that two apps' exports of a message are equal and can be stored."""

import re

from coatcheck.retrieval.readers.decoding import mend_surrogates
from coatcheck.retrieval.readers.limits import MAX_TEXT_LENGTH
from coatcheck.retrieval.readers.problems import BadRow

_LINE_END = re.compile(r"\r+\n?")
# NUL, a byte-order mark, and what an iPhone leaves in an attachment's place.
_NOT_TEXT = re.compile("[\x00\ufeff\ufffc]")


def mended(text: str) -> str:
    if not text.isascii():
        text = mend_surrogates(text)
    return _LINE_END.sub("\n", _NOT_TEXT.sub("", text)).strip()


def message_text(text: str) -> str:
    text = mended(text)
    if not text:
        raise BadRow("it has no text")
    if len(text) > MAX_TEXT_LENGTH:
        raise BadRow(f"its text is longer than {MAX_TEXT_LENGTH:,} characters")
    return text
