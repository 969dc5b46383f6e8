"""A provider that hangs, drips, resets or sends rubbish."""

import gzip
import random
import socket
import struct
import time
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, repeat
from typing import Any

from benchmarks.faults.provider import Behaviour, body, echoes, head
from benchmarks.faults.site import Site
from benchmarks.faults.traffic import SENDING, Traffic

Request = dict[str, Any]

_MEGABYTE = 1 << 20
_SECONDS_A_DRIP = 0.02
_SHORT_REPLIES = {"coatcheck.gateway.egress.client._TIMEOUTS_IN_A_REPLY": 1.2}


def _sends(pieces: Callable[[Request], Iterable[bytes]], pause: float = 0) -> Behaviour:
    def behave(connection: socket.socket, request: Request) -> None:
        for piece in pieces(request):
            connection.sendall(piece)
            time.sleep(pause)

    return behave


def _says(content: Callable[[Request], bytes], *headers: bytes) -> Behaviour:
    return _sends(lambda request: [head(request, *headers), content(request)])


def _hangs_after(beginning: Callable[[Request], bytes]) -> Behaviour:
    def behave(connection: socket.socket, request: Request) -> None:
        connection.sendall(beginning(request))
        connection.recv(1)

    return behave


def _resets_after(beginning: Callable[[Request], bytes]) -> Behaviour:
    def behave(connection: socket.socket, request: Request) -> None:
        connection.sendall(beginning(request))
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        socket.close(connection.detach())

    return behave


def _half(request: Request) -> bytes:
    return head(request) + body(request, "Write to #email_")[:110]


def _framed(content: bytes) -> Callable[[Request], bytes]:
    return lambda request: b"data: %s\n\n" % content if request.get("stream") else content


FAULTS: dict[str, Behaviour] = {
    "hangs at once": _hangs_after(lambda _: b""),
    "hangs in mid-reply": _hangs_after(_half),
    "drips its headers": _sends(lambda r: chain([head(r)[:-4]], repeat(b"x")), _SECONDS_A_DRIP),
    "drips its body": _sends(lambda r: chain([head(r)], repeat(b"\n")), _SECONDS_A_DRIP),
    "says to continue for ever": _sends(
        lambda _: repeat(b"HTTP/1.1 100 Continue\r\n\r\n"), _SECONDS_A_DRIP
    ),
    "closes at once": _sends(lambda _: []),
    "closes in mid-reply": _sends(lambda request: [_half(request)]),
    "resets at once": _resets_after(lambda _: b""),
    "resets in mid-reply": _resets_after(_half),
    "speaks no HTTP": _sends(lambda _: [random.Random(1).randbytes(5000)]),
    "sends headers without end": _sends(lambda r: chain([head(r)[:-4]], repeat(b"x" * _MEGABYTE))),
    "sends a body without end": _sends(lambda r: chain([head(r)], repeat(b"x" * _MEGABYTE))),
    "sends less than it said": _says(lambda _: b"{", b"content-length: 900"),
    "sends broken chunks": _says(lambda _: b"zz\r\n{}\r\n", b"transfer-encoding: chunked"),
    "sends broken gzip": _says(lambda _: gzip.compress(b"{}")[3:], b"content-encoding: gzip"),
    "sends nothing but a head": _says(lambda _: b""),
    "sends random bytes": _says(_framed(random.Random(2).randbytes(5000))),
    "sends JSON of another kind": _says(_framed(b"[null, 1e999]")),
    "sends JSON nested deeply": _says(_framed(b'{"choices": %s}' % (b"[" * 9000 + b"]" * 9000))),
    "sends a number without end": _says(_framed(b'{"choices":' + b"9" * 100_000 + b"}")),
}  # fmt: skip


def misbehaving_provider(site: Site, timeout: float = 1) -> str:
    """Each fault meets the proxy and `ask`, streamed and not."""
    site.settings["provider_timeout"] = timeout
    traffic, codes = Traffic(site), Counter[str]()
    with site.serving(constants=_SHORT_REPLIES) as server, ThreadPoolExecutor() as threads:
        server.client.timeout = 30
        assert traffic.send(server.client, "sms") is None
        for name, behaviour in FAULTS.items():
            site.provider.behaviour = behaviour
            calls = {kind: threads.submit(traffic.send, server.client, kind) for kind in SENDING}
            for kind, call in calls.items():
                error = repr(call.exception()) if call.exception() else call.result() or "no error"
                code = error.partition(" ")[2].partition(":")[0]
                assert code in ("provider_error", "provider_timeout"), f"It {name}, {kind}: {error}"
                codes[code] += 1
        site.provider.behaviour = echoes
        traffic.send_each(server.client)
    counted = " and ".join(f"{count} {code}" for code, count in codes.items())
    return f"{len(FAULTS)} faults gave {counted}, and then it served as before; {traffic.check()}"
