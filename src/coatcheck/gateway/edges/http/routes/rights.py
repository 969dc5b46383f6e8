"""An owner's rights: to have all their data, and to have it forgotten."""

from typing import Literal

from litestar import Response, get, post
from litestar.params import JSONBody
from litestar.types import ControllerRouterHandler
from msgspec import Struct

from coatcheck.errors import InvalidInput
from coatcheck.gateway.edges.http.access import TheCaller, TheRuntime
from coatcheck.gateway.edges.http.failures import documented
from coatcheck.gateway.edges.http.routes.downloads import lines_download
from coatcheck.gateway.flows.erasure import forgetting
from coatcheck.gateway.flows.erasure.eraser import Forgotten
from coatcheck.gateway.flows.portability import export_owner


class ForgetRequest(Struct, forbid_unknown_fields=True):
    what: Literal["message", "value", "session", "owner"]
    which: str


@get(
    "/export",
    tags=["rights"],
    media_type="application/x-ndjson",
    responses=documented(),
    sync_to_thread=True,
)
def export_everything(runtime: TheRuntime, caller: TheCaller) -> Response[str]:
    """All of the owner's data, unmasked, as JSON Lines."""
    return lines_download(export_owner(runtime, caller), "coatcheck.jsonl")


@post("/forget", tags=["rights"], status_code=200, responses=documented(404), sync_to_thread=True)
def forget(data: JSONBody[ForgetRequest], runtime: TheRuntime, caller: TheCaller) -> Forgotten:
    """Erase for good. `which` is the message's id, the value, or the session's or owner's name."""
    match data.what:
        case "message":
            return forgetting.forget_message(runtime, caller, data.which)
        case "value":
            return forgetting.forget_value(runtime, caller, data.which)
        case "session":
            return forgetting.forget_session(runtime, caller, data.which)
    if data.which != caller.owner.name:
        raise InvalidInput("To forget an owner, `which` must be the owner that this key acts for.")
    return forgetting.forget_owner(runtime, caller)


ROUTES: list[ControllerRouterHandler] = [export_everything, forget]
