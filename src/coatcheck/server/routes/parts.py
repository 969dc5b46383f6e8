"""What routes share: paging, ids in paths, forms, downloads and events."""

from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Annotated, Any
from urllib.parse import unquote

import msgspec
from anyio.to_thread import run_sync
from litestar import Response
from litestar.params import FromPath, QueryParameter
from litestar.response import Stream
from litestar.types import Scope
from multipart import MultipartError, MultipartSegment, PushMultipartParser, parse_options_header

from coatcheck.errors import InvalidInput
from coatcheck.ingest.documents import Attachment

Limit = Annotated[int, QueryParameter(ge=1, le=1000)]
Offset = Annotated[int, QueryParameter(ge=0, le=10**12)]


def as_download(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}


def lines_download(lines: Iterator[str], name: str) -> Response[Any]:
    async def chunks() -> AsyncIterator[str]:
        while chunk := await run_sync("".join, islice(lines, 100)):
            yield chunk

    return Stream(chunks(), media_type="application/x-ndjson", headers=as_download(name))


UNBUFFERED = {"X-Accel-Buffering": "no"}


def frame(name: str, content: object) -> bytes:
    data = msgspec.json.encode(content)
    for separator in "\u0085\u2028\u2029":  # Many clients wrongly end a line at these.
        data = data.replace(separator.encode(), b"\\u%04x" % ord(separator))
    return b"event: %s\ndata: %s\n\n" % (name.encode(), data)


# A message's id in a path. It is the caller's own, so it may hold any character.
# Only for the schema, which would call the id a URI. Read it with `id_after`.
RoutedId = FromPath[str]


def id_after(prefix: str, scope: Scope) -> str:
    """From the raw path: the router folds `//` and drops a last `/`, which gives another id."""
    return unquote(scope["raw_path"].decode("latin-1").partition(prefix)[2])


# A multipart form, read in memory. Litestar's own reader spools large files to disk.
MOST_PARTS = 200


@dataclass(frozen=True, slots=True, repr=False)
class Form:
    fields: dict[str, str] = field(default_factory=dict)
    files: list[Attachment] = field(default_factory=list)


def read_form(content_type: str, body: bytes) -> Form:
    media_type, options = parse_options_header(content_type)
    if media_type != "multipart/form-data":
        raise InvalidInput("Send the files as multipart/form-data.")
    try:
        form = Form()
        for segment, content in _parts(options.get("boundary", ""), body):
            if segment.filename is not None:
                form.files.append(Attachment(segment.filename, bytes(content)))
            elif content:
                form.fields[segment.name or ""] = content.decode()
    except (MultipartError, UnicodeError):
        raise InvalidInput(
            f"The form is cut short, is not in UTF-8, or has over {MOST_PARTS} parts."
        ) from None
    return form


def _parts(boundary: str, body: bytes) -> list[tuple[MultipartSegment, bytearray]]:
    parts: list[tuple[MultipartSegment, bytearray]] = []
    with PushMultipartParser(boundary, max_segment_count=MOST_PARTS) as parser:
        for event in parser.parse(body):
            if isinstance(event, MultipartSegment):
                parts.append((event, bytearray()))
            elif event:
                parts[-1][1].extend(event)
    return parts
