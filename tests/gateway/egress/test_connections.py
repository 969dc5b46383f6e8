import socket
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest

from coatcheck.errors import SettingsError
from coatcheck.gateway.egress.client import _proxies_for
from tests.support.provider import Raw, RecordingProvider

CHAT = {"model": "m", "messages": [{"role": "user", "content": "Hello"}]}
NO_MODELS = Raw([b'{"data": []}'], headers={"content-type": "application/json"})


@pytest.mark.parametrize(
    ("exempt", "counts"),
    [
        ("", (1, 0)),
        ("127.0.0.1", (0, 1)),
        ("localhost, 127.0.0.0/8", (0, 1)),
        ("10.0.0.0/8", (1, 0)),
        ("fd00::/8,127.0.0.0/8", (0, 1)),
        ("fd00::/8", (1, 0)),
    ],
)
def test_the_machines_proxy_is_used_unless_the_host_is_exempt(
    gateway, provider, monkeypatch, exempt, counts
):
    client = gateway.client()
    with closing(RecordingProvider()) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", exempt)
        client.post("/v1/chat/completions", json=CHAT | {"stream": True}).raise_for_status()
    assert (len(proxy.requests), len(provider.requests)) == counts


@pytest.mark.parametrize(
    ("exempt", "is_direct"),
    [
        *((e, True) for e in ("*", "Corp.example", ".corp.example", "llm.corp.example:8443")),
        *((e, False) for e in ("", "orp.example", "corp.example:1", "http://llm.corp.example")),
    ],
)
def test_a_host_is_exempt_by_its_name_or_its_domain(monkeypatch, exempt, is_direct):
    monkeypatch.setenv("https_proxy", "127.0.0.1:3128")
    monkeypatch.setenv("no_proxy", exempt)
    proxies = _proxies_for(httpx.URL("https://llm.corp.example:8443/v1"))
    assert proxies.get("https") == (None if is_direct else "http://127.0.0.1:3128")


def test_a_provider_is_reached_through_a_socks_proxy(gateway, provider, monkeypatch):
    def serve(listener):
        with listener.accept()[0] as peer:
            peer.recv(3)
            peer.sendall(b"\5\0")
            port = int.from_bytes(peer.recv(10)[-2:])
            peer.sendall(b"\5\0\0\1" + bytes(6))
            peer.recv(1 << 16)
            peer.sendall(b'HTTP/1.1 200 OK\r\ncontent-length: 12\r\n\r\n{"data": []}')
            return port

    client = gateway.client()
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
        listener.settimeout(10)
        for name in ("http_proxy", "no_proxy"):
            monkeypatch.setenv(name, "")
        monkeypatch.setenv("all_proxy", f"socks5://127.0.0.1:{listener.getsockname()[1]}")
        asked_for = pool.submit(serve, listener)
        client.get("/v1/models").raise_for_status()
    assert (asked_for.result(), provider.requests) == (provider.port, [])


def test_a_proxy_of_an_unknown_kind_fails_the_start(services, monkeypatch):
    monkeypatch.setenv("all_proxy", "socks4://127.0.0.1:1080")
    monkeypatch.setenv("no_proxy", "")
    with pytest.raises(SettingsError, match="SOCKS5"):
        services.warm_up()


def test_a_listing_is_not_sent_again_when_its_connection_breaks(gateway, provider):
    def hang_up(_):
        raise ConnectionResetError

    client, provider.reply = gateway.client(), NO_MODELS
    client.get("/v1/models").raise_for_status()
    provider.reply = hang_up
    assert client.get("/v1/models").status_code == 502
    assert len(provider.requests) == 2


@pytest.mark.parametrize("is_trusted", [True, False])
def test_a_provider_gets_nothing_unless_its_certificate_is_trusted(
    start_gateway, certify, monkeypatch, is_trusted
):
    cert_file, key_file = certify("provider")
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(cert_file, key_file)
    monkeypatch.setenv("SSL_CERT_FILE", str(cert_file if is_trusted else certify("other")[0]))
    with closing(RecordingProvider(tls)) as provider:
        client = start_gateway(openai_base_url=f"{provider.url}/v1").client()
        reply = client.post("/v1/chat/completions", json=CHAT | {"stream": True})
    assert (reply.status_code, len(provider.requests)) == ((200, 1) if is_trusted else (502, 0))
    assert is_trusted or "its certificate is not trusted" in reply.text
