import re
from pathlib import Path

import pytest

from coatcheck.admin.keys import Role, create_key, revoke_key
from coatcheck.admin.logins import key_of_login, log_in
from coatcheck.errors import Unauthorized
from coatcheck.server import app

CONSOLE = Path(app.__file__).parent / "console"


def logged_in(gateway, role="app"):
    client = gateway.client(None, **{"X-Coatcheck-Owner": "me"})
    reply = client.post("/console/login", json={"key": gateway.key(role)})
    client.headers["X-CSRF-Token"] = reply.json()["csrf_token"]
    return client


def test_the_cookie_is_out_of_reach_of_scripts_and_other_sites(gateway):
    key, nobody = gateway.key(), gateway.client(None)
    cookie = nobody.post("/console/login", json={"key": key}).headers["set-cookie"]
    with_tls = {"Origin": gateway.url.replace("http:", "https:")}
    secure = nobody.post("/console/login", json={"key": key}, headers=with_tls)

    assert {"httponly", "samesite=strict", "max-age=28800"} <= set(cookie.lower().split("; "))
    assert key not in cookie
    assert "; secure" in secure.headers["set-cookie"].lower()
    assert nobody.post("/console/login", json={"key": "cck_wrong"}).status_code == 401


def test_a_request_needs_both_the_cookie_and_its_own_token(gateway):
    client, other = logged_in(gateway), logged_in(gateway)

    def statuses():
        changing = client.post("/v1/mask", json={"text": "Rs 5"})
        return {changing.status_code, client.get("/console/login").status_code}

    assert statuses() == {200}
    token = client.headers.pop("X-CSRF-Token")
    assert statuses() == {403}
    client.headers["X-CSRF-Token"] = other.headers["X-CSRF-Token"]
    assert statuses() == {403}
    client.headers["X-CSRF-Token"] = token
    cookie = client.cookies["coatcheck_login"]
    for damaged in ("", "x", "%C3%A9", cookie[:-8], cookie[:20] + cookie[20:].swapcase()):
        client.headers["Cookie"] = f"coatcheck_login={damaged}"
        assert statuses() == {401}


def test_a_login_has_the_role_of_its_key(gateway):
    def admitted(role):
        client = logged_in(gateway, role)
        paths = ("ledger", "audit", "keys", "terms")
        shown = client.get("/console/login").json()
        return [p for p in paths if client.get(f"/v1/{p}").is_success], shown["owners"]

    assert admitted("app") == admitted("service") == (["ledger"], [])
    assert admitted("auditor") == (["audit"], [])
    assert admitted("admin") == (["ledger", "audit", "keys", "terms"], ["me"])


def test_any_worker_reads_a_login_until_it_expires_or_its_key_is_revoked(services, open_services):
    new = create_key(services, Role.APP)
    login, other_worker = log_in(services.store, new.key), open_services().store

    assert key_of_login(other_worker, login) == new.details
    with pytest.raises(Unauthorized):
        key_of_login(other_worker, log_in(services.store, new.key, seconds=0))
    revoke_key(services.store, new.details.id)
    with pytest.raises(Unauthorized):
        key_of_login(other_worker, login)


def test_only_the_page_and_its_files_need_no_key(gateway):
    nobody = gateway.client(None)
    page = nobody.get("/console")
    policy = page.headers["content-security-policy"]

    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    assert all(nobody.get(url).is_success for url in re.findall(r'="(/.*?)"', page.text))
    assert nobody.get("/console/login").status_code == 401
    assert nobody.get("/console/static/%2e%2e/crashes.py").status_code == 404


def test_no_script_writes_markup_or_names_another_site():
    forbidden = re.compile(r"innerHTML|outerHTML|insertAdjacentHTML|DOMParser|eval\(|https?://")
    files = [path for path in CONSOLE.rglob("*") if path.suffix in (".js", ".css", ".html")]

    assert len(files) > 10
    assert [path.name for path in files if forbidden.search(path.read_text())] == []


def test_logging_out_ends_every_copy_of_that_login_and_no_other(gateway):
    client, other = logged_in(gateway, "admin"), logged_in(gateway, "admin")
    copy = gateway.client(None, **{"X-CSRF-Token": client.headers["X-CSRF-Token"]})
    copy.cookies.update(dict(client.cookies))
    assert copy.get("/v1/keys").is_success

    client.delete("/console/login")

    assert copy.get("/v1/export").status_code == 401
    assert copy.post("/v1/keys", json={"role": "admin"}).status_code == 401
    assert other.get("/v1/keys").is_success
