"""The console's files and its login. Its pages call the same routes as any other client."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from litestar import Response, Router, delete, get, post
from litestar.datastructures import Cookie, Headers
from litestar.params import FromPath, JSONBody
from litestar.response import Redirect
from litestar.types import ControllerRouterHandler, Scope
from msgspec import Struct

from coatcheck.admin.keys import Key, Role
from coatcheck.admin.logins import (
    LOGIN_SECONDS,
    log_in,
    log_out,
    open_keepsake,
    owner_names,
    seal_keepsake,
)
from coatcheck.errors import NotFound
from coatcheck.masking.detection.scan import Profile
from coatcheck.server.access import LOGIN_COOKIE, TheCaller, TheServices, TheStore, requires
from coatcheck.server.routes.imports import MOST_FILE_BYTES

_FOLDER = Path(__file__).parents[1] / "console"
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_STATIC_FILES = {
    f"/{path.relative_to(_FOLDER).as_posix()}": path
    for path in _FOLDER.rglob("*")
    if path.suffix in _MEDIA_TYPES
}
_CONTENT_POLICY = (
    "default-src 'none'",
    *(f"{kind}-src 'self'" for kind in ("script", "style", "img", "connect")),
    *(f"{directive} 'none'" for directive in ("base-uri", "form-action", "frame-ancestors")),
    # With no policy to make trusted HTML, the browser refuses to parse any string as markup.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_CONTENT_POLICY),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}

_OWNERS_PAGES = ("ask", "import", "spending", "masking", "settings")
_PAGES = {
    Role.APP: _OWNERS_PAGES,
    Role.SERVICE: _OWNERS_PAGES,
    Role.AUDITOR: ("audit",),
    Role.ADMIN: (*_OWNERS_PAGES, "audit", "keys"),
}


class LoginRequest(Struct, forbid_unknown_fields=True):
    key: str


@dataclass(frozen=True, slots=True)
class Outlook:
    """What the console shows to one key."""

    key: Key
    pages: tuple[str, ...]
    profile: Profile
    """That of its requests through the proxy."""
    owners: Sequence[str] = ()
    policies: Sequence[str] = ()
    most_file_bytes: int = MOST_FILE_BYTES


@get("/", sync_to_thread=True)
def page() -> Response[bytes]:
    return Response((_FOLDER / "index.html").read_bytes(), media_type="text/html")


@get("/static/{name:path}", sync_to_thread=True)
def static_file(name: FromPath[str]) -> Response[bytes]:
    if (path := _STATIC_FILES.get(name)) is None:
        raise NotFound("The console has no such file.")
    return Response(path.read_bytes(), media_type=_MEDIA_TYPES[path.suffix])


@post("/login", status_code=200, sync_to_thread=True)
def start_login(
    data: JSONBody[LoginRequest], store: TheStore, scope: Scope
) -> Response[dict[str, str]]:
    login = log_in(store, data.key.strip())
    cookie = _cookie(scope, login.cookie, LOGIN_SECONDS)
    return Response({"csrf_token": login.csrf_token}, cookies=[cookie])


@get("/login", guards=[requires(*_PAGES)], sync_to_thread=True)
def show_login(services: TheServices, scope: Scope) -> Outlook:
    key: Key = scope["auth"]
    profile = services.scanner(key.policy).policy.proxy.profile
    if key.role is not Role.ADMIN:
        return Outlook(key, _PAGES[key.role], profile)
    owners, policies = owner_names(services.store), sorted(services.settings.policies)
    return Outlook(key, _PAGES[key.role], profile, owners, policies)


@delete("/login", guards=[requires(*Role)], sync_to_thread=True)
def end_login(store: TheStore, scope: Scope) -> Response[None]:
    log_out(store, Headers.from_scope(scope).get("x-csrf-token", ""))
    return Response(None, cookies=[_cookie(scope, "", 0)])


@get("/", include_in_schema=False)
async def front_door() -> Redirect:
    return Redirect("/console")


class Keepsake(Struct, forbid_unknown_fields=True):
    text: str | None


_OWNERS_ONLY = [requires(Role.APP, Role.SERVICE, Role.ADMIN)]


@post("/seal", guards=_OWNERS_ONLY, status_code=200, sync_to_thread=True)
def seal(data: JSONBody[Keepsake], store: TheStore, caller: TheCaller) -> Keepsake:
    """So that a conversation outlives a reload, and the browser stores no private text."""
    return Keepsake(seal_keepsake(store, caller, data.text or ""))


@post("/unseal", guards=_OWNERS_ONLY, status_code=200, sync_to_thread=True)
def unseal(data: JSONBody[Keepsake], store: TheStore, caller: TheCaller) -> Keepsake:
    return Keepsake(open_keepsake(store, caller, data.text or ""))


def _cookie(scope: Scope, value: str, seconds: int) -> Cookie:
    # Behind a proxy that ends TLS, only the page's origin tells that there is any.
    origin = Headers.from_scope(scope).get("origin", "")
    secure = scope["scheme"] == "https" or origin.startswith("https:")
    return Cookie(
        LOGIN_COOKIE, value=value, max_age=seconds, httponly=True, samesite="strict", secure=secure
    )


ROUTES: list[ControllerRouterHandler] = [
    front_door,
    Router(
        "/console",
        route_handlers=[page, static_file, start_login, show_login, end_login, seal, unseal],
        response_headers=_HEADERS,
        include_in_schema=False,
    ),
]
