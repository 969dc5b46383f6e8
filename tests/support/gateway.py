"""A real server on loopback, and ways to talk to it."""

import json
import socket
import threading
import time

import httpx
import uvicorn

from coatcheck.admin.keys import KeyChoices, Role, create_key
from coatcheck.server.app import create_app


class Gateway:
    def __init__(self, services):
        self.services = services
        listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        config = uvicorn.Config(
            create_app(services), interface="asgi3", log_config=None, access_log=False, ws="none"
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()
        self._clients = []
        wait_until(lambda: self._server.started)

    def key(self, role="app", owner=None, **choices):
        return create_key(self.services, Role(role), owner, KeyChoices(**choices)).key

    def client(self, role="app", owner=None, **headers):
        """With no role, the client has no key."""
        if role:
            headers["Authorization"] = f"Bearer {self.key(role, owner)}"
        self._clients.append(
            httpx.Client(base_url=self.url, headers=headers, timeout=60, verify=False)
        )
        return self._clients[-1]

    def close(self):
        for client in self._clients:
            client.close()
        self._server.should_exit = True
        self._thread.join(30)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result


def events_of(response):
    """The (name, data) pairs of a finished event stream."""
    frames = [frame.split("\n") for frame in response.text.split("\n\n") if frame]
    return [(name.removeprefix("event: "), json.loads(data[6:])) for name, data in frames]
