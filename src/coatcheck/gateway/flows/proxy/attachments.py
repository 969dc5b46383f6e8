"""Reading attached files here, so that only their masked text leaves."""

import base64
import mimetypes
import re
from pathlib import PurePosixPath

from coatcheck.errors import Blocked, InvalidInput
from coatcheck.gateway.dialects.shapes import File
from coatcheck.retrieval.documents.extraction import extract_text
from coatcheck.retrieval.readers.decoding import decode_text

_PDF = "application/pdf"
_DATA_URL = re.compile(r"data:(?P<type>[\w.+/-]{0,100})(?:;[\w=.-]{1,60}){0,4};base64,")
_TEXT_TYPE = re.compile(r"text/.*|application/(?:.*\+)?(?:json|xml|(?:x-)?yaml|x-ndjson|sql)")
# Mixed letters and digits, far longer than any key or token.
_BARE_BASE64 = re.compile(r"(?=.{0,999}[a-z])(?=.{0,999}[A-Z])[A-Za-z0-9+/]{4000,}+={0,2}")


def is_readable(file: File) -> bool:
    media_type = _media_type(file)
    return media_type == _PDF or _TEXT_TYPE.fullmatch(media_type) is not None


def text_of(file: File) -> str:
    prefix = _DATA_URL.match(file.data)
    try:
        data = base64.b64decode(
            "".join(file.data[prefix.end() if prefix else 0 :].split()), validate=True
        )
    except ValueError:
        raise InvalidInput("An attached file is not valid base64.") from None
    is_pdf = _media_type(file) == _PDF or data.startswith(b"%PDF-")
    text = extract_text(data, file.name) if is_pdf else decode_text(data)
    if not file.name:
        return text
    # With its suffix on, the last word of a name would be read as part of a host.
    name = PurePosixPath(file.name)
    return f"File: {name.stem} ({name.suffix[1:] or 'text'})\n\n{text}"


def is_encoded_media(text: str) -> bool:
    """Such as a screenshot inside a tool's result."""
    return bool(_DATA_URL.match(text) or _BARE_BASE64.fullmatch(text))


def refusal_of(what: str) -> Blocked:
    return Blocked(
        f"Nothing was sent: the request holds {what}, which cannot be masked. Leave it out, or "
        "set `proxy.media` in the policy to `note` or `allow`."
    )


def note_for(what: str) -> str:
    return f"[Left out for privacy: {what}.]"


def _media_type(file: File) -> str:
    prefix = _DATA_URL.match(file.data)
    named = (prefix and prefix["type"]) or file.media_type
    if named and named != "application/octet-stream":
        return named.lower()
    return mimetypes.types_map.get(PurePosixPath(file.name).suffix.lower(), "")
