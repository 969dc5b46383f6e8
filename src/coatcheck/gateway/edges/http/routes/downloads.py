"""Replies that a browser saves rather than shows."""

from collections.abc import AsyncIterator, Iterator
from itertools import islice
from typing import Any

from anyio.to_thread import run_sync
from litestar import Response
from litestar.response import Stream


def as_download(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}


def lines_download(lines: Iterator[str], name: str) -> Response[Any]:
    async def chunks() -> AsyncIterator[str]:
        while chunk := await run_sync("".join, islice(lines, 100)):
            yield chunk

    return Stream(chunks(), media_type="application/x-ndjson", headers=as_download(name))
