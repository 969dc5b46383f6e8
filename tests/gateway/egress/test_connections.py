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
