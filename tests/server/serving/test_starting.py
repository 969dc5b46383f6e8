import ssl

import httpx
import pytest

from coatcheck.errors import SettingsError
from coatcheck.server.processes import check_tls
from coatcheck.settings import load_settings


def cautions(server):
    assert server.stop() == 0
    return [line["message"] for line in server.lines if line["level"] != "info"]


@pytest.mark.embedded
def test_serve_warns_of_plain_http_beyond_loopback_and_says_how_to_log_in(serve):
    server = serve("--host", "0.0.0.0")

    assert server.url.startswith("http://")
    plain, no_key = cautions(server)
    assert "plain HTTP beyond loopback" in plain
    assert "coatcheck keys create --role admin" in no_key


@pytest.mark.embedded
def test_with_tls_there_is_no_warning_and_the_cookie_is_secure(serve, key, certify):
    cert_file, key_file = certify("gateway")
    server = serve("--host", "0.0.0.0", "--tls-cert", cert_file, tls_key=key_file)
    url = server.url.replace("0.0.0.0", "127.0.0.1") + "/console/login"

    with pytest.raises(httpx.TransportError):
        httpx.post(url.replace("https:", "http:"), json={"key": key})
    with httpx.Client(verify=ssl.create_default_context(cafile=cert_file)) as client:
        assert "; secure" in client.post(url, json={"key": key}).headers["set-cookie"].lower()
        assert cautions(server) == []  # Nor does the idle connection make the shutdown time out.


def test_each_fault_of_a_certificate_or_its_key_is_named(run, certify, tmp_path):
    cert_file, key_file = certify("good")
    faults = {
        "needs both": (cert_file, None),
        "cannot be read: No such file": (tmp_path / "missing", key_file),
        "cannot be read: Is a directory": (cert_file, tmp_path),
        "holds no certificate": (key_file, key_file),
        "holds no private key": (cert_file, cert_file),
        "is not the key of": (cert_file, certify("other")[1]),
        "has a passphrase": certify("locked", passphrase=b"open sesame"),
    }
    for cause, (cert, key) in faults.items():
        flags = ["--tls-cert", cert, *(["--tls-key", key] if key else [])]
        assert cause in run("serve", *flags, exits=1).stderr


@pytest.mark.parametrize(("days", "said"), [(3, "expires on"), (-3, "expired on")])
def test_a_certificate_near_its_end_is_mentioned(certify, days, said):
    cert_file, key_file = certify("old", days)

    assert said in check_tls(load_settings({"tls_cert": cert_file, "tls_key": key_file}))[0]


@pytest.mark.embedded
def test_what_stops_a_worker_from_starting_stops_the_server_and_is_said(serve, tmp_path):
    server = serve("--workers", "2", routing=tmp_path / "missing.yaml")

    assert server.process.wait(120) == 1
    assert server.log.startswith("Error: ")
    assert "missing.yaml" in server.log
    assert "Traceback" not in server.log


def test_a_secret_can_come_from_a_file(monkeypatch, tmp_path):
    monkeypatch.setenv("COATCHECK_OPENAI_API_KEY_FILE", str(tmp_path / "secret"))
    with pytest.raises(SettingsError, match="COATCHECK_OPENAI_API_KEY_FILE names cannot be read"):
        load_settings()

    (tmp_path / "secret").write_text("sk-from-a-file\n")
    assert load_settings().openai_api_key.get_secret_value() == "sk-from-a-file"
    monkeypatch.setenv("COATCHECK_OPENAI_API_KEY", "sk-direct")
    assert load_settings().openai_api_key.get_secret_value() == "sk-direct"
