"""Opens a file or a pipe so that it can be read more than once."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from coatcheck.errors import InvalidInput, TooLarge
from coatcheck.retrieval.readers.limits import MAX_PIPE_BYTES

_CHUNK_BYTES = 64 * 1024


@dataclass(frozen=True, slots=True)
class HeldFile:
    """An upload. It stays in memory, because private text goes in no temporary file."""

    name: str
    content: bytes = field(repr=False)


Source = Path | HeldFile


@contextmanager
def open_source(path: Source) -> Iterator[IO[bytes]]:
    if isinstance(path, HeldFile):
        yield io.BytesIO(path.content)
        return
    try:
        if path.is_dir():
            raise InvalidInput("This is a folder. Name the files in it.")
        with path.open("rb") as stream:
            yield stream if path.is_file() else _drain(stream)
    except FileNotFoundError:
        raise InvalidInput("There is no such file. Check the path.") from None
    except OSError as error:
        cause = error.strerror or "it is damaged"
        raise InvalidInput(f"The file cannot be read: {cause}. Check it and try again.") from None


def byte_chunks(stream: IO[bytes]) -> Iterator[bytes]:
    """The stream from its start."""
    stream.seek(0)
    while chunk := stream.read(_CHUNK_BYTES):
        yield chunk


def first_bytes(stream: IO[bytes]) -> bytes:
    return next(byte_chunks(stream), b"")


def _drain(pipe: IO[bytes]) -> IO[bytes]:
    held = io.BytesIO()
    while chunk := pipe.read(_CHUNK_BYTES):
        held.write(chunk)
        if held.tell() > MAX_PIPE_BYTES:
            raise TooLarge(
                f"A pipe may carry {MAX_PIPE_BYTES >> 20} MB at most. Name the file itself."
            )
    return held
