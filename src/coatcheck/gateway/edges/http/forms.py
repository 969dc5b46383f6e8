"""A multipart form, read in memory. Litestar's own reader spools large files to disk."""

from dataclasses import dataclass, field

from multipart import MultipartError, MultipartSegment, PushMultipartParser, parse_options_header

from coatcheck.errors import InvalidInput
from coatcheck.gateway.flows.documents.attachments import Attachment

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
