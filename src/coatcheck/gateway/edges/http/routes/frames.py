"""Server-sent events of our own, whose data is JSON."""

import msgspec

UNBUFFERED = {"X-Accel-Buffering": "no"}


def frame(name: str, content: object) -> bytes:
    data = msgspec.json.encode(content)
    for separator in "\u0085\u2028\u2029":  # Many clients wrongly end a line at these.
        data = data.replace(separator.encode(), b"\\u%04x" % ord(separator))
    return b"event: %s\ndata: %s\n\n" % (name.encode(), data)
