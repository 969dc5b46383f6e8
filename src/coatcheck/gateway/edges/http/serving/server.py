"""Starting a server: what must be right first, and what the operator is told."""

import logging
import os
import socket
import sys
from collections.abc import Callable
from contextlib import closing
from ipaddress import ip_address

from coatcheck.errors import SettingsError
from coatcheck.gateway.edges.http.serving.supervisor import supervise
from coatcheck.gateway.edges.http.serving.tls import check_tls
from coatcheck.gateway.egress.upstreams import upstream_for_asking
from coatcheck.gateway.flows.keys import list_keys
from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.gateway.settings import Settings

_PLAIN_HTTP = (
    "This is plain HTTP beyond loopback, and raw messages cross it. "
    "Give --tls-cert and --tls-key, or put TLS in front."
)
_NO_KEY = (
    "There is no API key yet. To log in, make one and paste it into the console: "
    "coatcheck keys create --role admin"
)

_log = logging.getLogger("coatcheck")


def run_server(settings: Settings, announce: Callable[[str], None]) -> None:
    """Returns after SIGTERM or SIGINT, once the requests in progress have ended."""
    upstream_for_asking(settings)  # A wrong choice of provider stops the start.
    cautions = check_tls(settings)
    with closing(Runtime(settings)) as runtime:
        if all(key.revoked_at for key in list_keys(runtime)):
            cautions.append(_NO_KEY)
        if settings.workers == 1:
            from coatcheck.gateway.edges.http.serving.worker import serve

            runtime.warm_up()
            with _listen(settings) as listener:
                serve(runtime, listener, _greeter(settings, listener, cautions, announce))
            return
    with _listen(settings) as listener:
        supervise(settings, listener, _greeter(settings, listener, cautions, announce))


def _listen(settings: Settings) -> socket.socket:
    host, port = settings.host, settings.port
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise SettingsError(f"Cannot listen on {host}, port {port}: {cause}.") from None


def _greeter(
    settings: Settings,
    listener: socket.socket,
    cautions: list[str],
    announce: Callable[[str], None],
) -> Callable[[], None]:
    host, (bound, port, *_) = settings.host, listener.getsockname()
    scheme = "https" if settings.tls_cert else "http"
    address = f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}"
    news = f"Coatcheck is serving on {address} and its console is at {address}/console"
    if not (settings.tls_cert or ip_address(bound).is_loopback):
        cautions = [_PLAIN_HTTP, *cautions]

    def greet() -> None:
        """A person gets plain words. A program gets JSON, like the rest of the log."""
        (announce if sys.stderr.isatty() else _log.info)(news)
        for caution in cautions:
            (announce if sys.stderr.isatty() else _log.warning)(caution)

    return greet
