"""Running the application under uvicorn."""

import os
import socket
from collections.abc import Callable, Mapping

import uvicorn
from litestar.types import ASGIApp
from uvicorn.supervisors import Multiprocess

from coatcheck.errors import SettingsError
from coatcheck.gateway.edges.http.app import create_app
from coatcheck.gateway.edges.http.origins import LOOPBACK
from coatcheck.gateway.egress.upstreams import upstream_for_asking
from coatcheck.gateway.flows.keys import list_keys
from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.gateway.settings import PREFIX, load_settings

_DRAIN_SECONDS = 30


def run_server(
    runtime: Runtime, flags: Mapping[str, object], announce: Callable[[str], None]
) -> None:
    settings = runtime.settings
    upstream_for_asking(settings)  # A wrong choice of provider stops the start.
    app = create_app(runtime)
    listener = _listen(settings.host, settings.port)
    config = uvicorn.Config(
        app if settings.workers == 1 else f"{__name__}:worker_app",
        factory=settings.workers > 1,
        interface="asgi3",
        workers=settings.workers,
        # A request line can hold a party's name or a message's id.
        access_log=False,
        log_level="warning",
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=_DRAIN_SECONDS,
    )
    for line in _greeting(runtime, listener.getsockname()[1]):
        announce(line)
    if settings.workers == 1:
        uvicorn.Server(config).run([listener])
    else:
        os.environ |= {PREFIX + name.upper(): str(v) for name, v in flags.items() if v is not None}
        Multiprocess(config, sockets=[listener]).run()


def worker_app() -> ASGIApp:
    """A worker is a new process, which gets the flags as variables."""
    return create_app(Runtime(load_settings()))


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise SettingsError(f"Cannot listen on {host}, port {port}: {cause}.") from None


def _greeting(runtime: Runtime, port: int) -> list[str]:
    host = runtime.settings.host
    address = f"http://{f'[{host}]' if ':' in host else host}:{port}"
    lines = [f"Coatcheck is serving on {address}", f"The console is at {address}/console"]
    if host not in LOOPBACK:
        lines.append(
            "This is plain HTTP beyond loopback, and raw messages cross it. Put TLS in front."
        )
    if all(key.revoked_at for key in list_keys(runtime)):
        lines.append("There is no API key yet. To log in, make one and paste it into the console:")
        lines.append("  coatcheck keys create --role admin")
    return lines
