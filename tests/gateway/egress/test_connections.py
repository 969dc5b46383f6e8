import ssl
from contextlib import closing

import pytest

from tests.support.provider import Raw, RecordingProvider

CHAT = {"model": "m", "messages": [{"role": "user", "content": "Hello"}]}
NO_MODELS = Raw([b'{"data": []}'], headers={"content-type": "application/json"})


@pytest.mark.parametrize(("exempt", "counts"), [("", (1, 0)), ("127.0.0.1", (0, 1))])
def test_the_machines_proxy_is_used_unless_the_host_is_exempt(
    gateway, provider, monkeypatch, exempt, counts
):
    client = gateway.client()
    with closing(RecordingProvider()) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", exempt)
        client.post("/v1/chat/completions", json=CHAT | {"stream": True}).raise_for_status()
    assert (len(proxy.requests), len(provider.requests)) == counts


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
