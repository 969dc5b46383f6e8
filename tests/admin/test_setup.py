from tests.support.provider import Raw


def test_setup_fails_when_a_download_does(run, provider, monkeypatch, tmp_path):
    provider.reply = Raw([], status=404)
    monkeypatch.setattr("coatcheck.gateway.egress.client.VOCABULARY_URL", provider.url)
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path / "empty"))
    monkeypatch.setenv("COATCHECK_EMBEDDING_MODEL", "none")

    assert "Not fetched" in run("setup", exits=1).output
    assert len(provider.requests) == 1
