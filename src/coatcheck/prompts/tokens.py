"""Counting tokens without ever going to the network."""

import base64
import hashlib
import os
import re
import tempfile
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path

import tiktoken

VOCABULARY_URL = "https://openaipublic.blob.core.windows.net/encodings/cl100k_base.tiktoken"
_VOCABULARY_SHA256 = "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7"
# tiktoken names a cached file by the hash of its address.
_FILE_NAME = hashlib.sha1(VOCABULARY_URL.encode(), usedforsecurity=False).hexdigest()

# Part of the definition of cl100k_base. `tiktoken.get_encoding` has it too, but would download.
_CL100K_PIECES = (
    r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\p{N}{1,3}+| ?[^\s\p{L}\p{N}]++[\r\n]*+"
    r"|\s++$|\s*[\r\n]|\s+(?!\S)|\s"
)
_MOST_REMEMBERED = 50_000
# The tokenizer panics on a huge run of one character, so it only ever sees bounded pieces.
_MOST_CHARACTERS = 8_000
_ESTIMATED_PIECE = re.compile(r" ?[a-z]{1,3}| ?[A-Z][a-z]|[0-9]{1,3}| ?[A-Z]|.", re.DOTALL)

CountTokens = Callable[[str], int]


def vocabulary_path() -> Path:
    """Where `coatcheck setup` puts the vocabulary."""
    if chosen := os.environ.get("TIKTOKEN_CACHE_DIR"):
        return Path(chosen, _FILE_NAME)
    cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(cache, "coatcheck", "tiktoken", _FILE_NAME)


def is_vocabulary(content: bytes) -> bool:
    return hashlib.sha256(content).hexdigest() == _VOCABULARY_SHA256


def read_vocabulary() -> bytes | None:
    for path in (vocabulary_path(), Path(tempfile.gettempdir(), "data-gym-cache", _FILE_NAME)):
        try:
            content = path.read_bytes()
        except OSError:
            continue
        if is_vocabulary(content):
            return content
    return None


def load_encoding() -> tiktoken.Encoding | None:
    vocabulary = read_vocabulary()
    if vocabulary is None:
        return None
    pairs = (line.split() for line in vocabulary.splitlines())
    ranks = {base64.b64decode(token): int(rank) for token, rank in pairs}
    return tiktoken.Encoding(
        "cl100k_base", pat_str=_CL100K_PIECES, mergeable_ranks=ranks, special_tokens={}
    )


def token_counter(encoding: tiktoken.Encoding | None) -> CountTokens:
    if encoding is None:
        return estimate_tokens

    def count(text: str) -> int:
        starts = range(0, len(text), _MOST_CHARACTERS)
        return sum(len(encoding.encode_ordinary(text[i : i + _MOST_CHARACTERS])) for i in starts)

    return count


def estimate_tokens(text: str) -> int:
    """Errs high: three small letters a token at best, and a token a byte outside ASCII."""
    beyond_ascii = len(text.encode("utf-8", "replace")) - len(text)
    return len(_ESTIMATED_PIECE.findall(text)) + beyond_ascii


class Tokens:
    """The vocabulary is loaded on first use."""

    def __init__(self) -> None:
        self._counts: dict[int, int] = {}

    def count_pieces(self, pieces: Iterable[bytes]) -> int:
        """A chat sends its earlier turns again. Their counts are kept by hash, with no text."""
        counts = self._counts = self._counts if len(self._counts) < _MOST_REMEMBERED else {}
        total = 0
        for piece in pieces:
            if (key := hash(piece)) not in counts:
                counts[key] = self.count(piece.decode("utf-8", "replace"))
            total += counts[key]
        return total

    @cached_property
    def encoding(self) -> tiktoken.Encoding | None:
        return load_encoding()

    @cached_property
    def count(self) -> CountTokens:
        return token_counter(self.encoding)
