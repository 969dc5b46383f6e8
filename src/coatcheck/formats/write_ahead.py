"""Applies SQLite's write-ahead log in memory, where SQLite itself cannot.

The format is at https://www.sqlite.org/fileformat2.html#walformat.
"""

import struct
from pathlib import Path

_LOG_STARTS = (b"\x37\x7f\x06\x82", b"\x37\x7f\x06\x83")

_JOURNAL_MODE = slice(18, 20)
_PAGE_SIZE = slice(16, 18)
_LOG_HEADER, _FRAME_HEADER = 32, 24
_SMALLEST_PAGE = 512


def is_beside_database(path: Path) -> bool:
    """Whether it is one of the files that SQLite keeps beside a database, and reads with it."""
    return path.name.endswith(("-wal", "-shm")) and Path(str(path)[: -len("-wal")]).is_file()


def expects_log(header: bytes) -> bool:
    return header[_JOURNAL_MODE] == b"\x02\x02"


def with_log_applied(content: bytes) -> tuple[bytearray, bool]:
    """Takes a database, perhaps with its log after it, and says whether it had one."""
    size = int.from_bytes(content[_PAGE_SIZE])
    page = max(size if size != 1 else 65_536, _SMALLEST_PAGE)
    starts = (at for at in range(page, len(content), page) if content.startswith(_LOG_STARTS, at))
    end = next(starts, len(content))
    image = bytearray(content[:end])
    _apply(memoryview(content)[end:], image, page)
    image[_JOURNAL_MODE] = b"\x01\x01"
    return image, end < len(content)


def _apply(log: memoryview, image: bytearray, page: int) -> None:
    """Only whole transactions, up to the first frame that is stale or damaged."""
    if len(log) < _LOG_HEADER:
        return
    order = "<" if log[:4] == _LOG_STARTS[0] else ">"
    sums = _checksum(log[:24], (0, 0), order)
    most_pages = (len(image) + len(log)) // page
    waiting: dict[int, memoryview] = {}
    for at in range(_LOG_HEADER, len(log) - _FRAME_HEADER - page + 1, _FRAME_HEADER + page):
        number, pages, salt, *stated = struct.unpack_from(">II8sII", log, at)
        content = log[at + _FRAME_HEADER : at + _FRAME_HEADER + page]
        sums = _checksum(content, _checksum(log[at : at + 8], sums, order), order)
        if salt != log[16:24] or list(sums) != stated or not number or pages > most_pages:
            return
        waiting[number] = content
        if pages:  # It commits, and leaves the database this long.
            image[pages * page :] = bytes(max(pages * page - len(image), 0))
            for number, content in waiting.items():
                if number <= pages:
                    image[(number - 1) * page : number * page] = content
            waiting = {}


def _checksum(data: memoryview, sums: tuple[int, int], order: str) -> tuple[int, int]:
    first, second = sums
    for one, other in struct.iter_unpack(f"{order}II", data):
        first = (first + one + second) & 0xFFFFFFFF
        second = (second + other + first) & 0xFFFFFFFF
    return first, second
