from pathlib import Path

import pytest

from coatcheck.errors import SettingsError
from coatcheck.gateway.egress.upstreams import upstream_for_asking
from coatcheck.settings import Settings, load_settings

EXAMPLE = Path(__file__).parents[1] / "config/settings.yaml"


def test_the_example_changes_no_default_and_explains_every_setting():
    assert load_settings({"config": EXAMPLE}).model_dump() == load_settings().model_dump()
    unexplained = {name for name in Settings.model_fields if f"{name}:" not in EXAMPLE.read_text()}
    assert unexplained == set()


def test_flags_beat_variables_which_beat_the_file(monkeypatch, tmp_path):
    (tmp_path / "home").mkdir()
    file = "\ufeffmodel: a\r\nport: 1\r\ntoken_budget: 99\r\npolicy: p.yaml\r\n"
    (tmp_path / "home/settings.yaml").write_bytes(file.encode())
    monkeypatch.setenv("COATCHECK_MODEL", "b")
    monkeypatch.setenv("COATCHECK_PORT", "2")

    settings = load_settings({"port": 3, "model": None})

    assert (settings.token_budget, settings.model, settings.port) == (99, "b", 3)
    assert settings.policy == tmp_path / "home/p.yaml"


def test_the_unprefixed_base_url_is_never_the_upstream(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:8700/v1")
    monkeypatch.setenv("OPENAI_API_KEY", "cck_x")
    assert upstream_for_asking(load_settings()) is None


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("modle: hunter2", "modle"),
        ("port: hunter2", "port"),
        ("openai_base_url: http://me:hunter2@127.0.0.1", "no password"),
        ("model: a\nopenai_api_key: [hunter2\n", "line 3"),
        ("- hunter2", "name: value"),
    ],
)
def test_a_wrong_setting_is_named_and_not_quoted(tmp_path, content, says):
    (tmp_path / "s.yaml").write_text(content)
    with pytest.raises(SettingsError, match=says) as raised:
        load_settings({"config": tmp_path / "s.yaml"})
    assert "hunter2" not in str(raised.value)
