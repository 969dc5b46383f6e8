"""Masking and unmasking."""

from dataclasses import dataclass

from litestar import post
from litestar.params import JSONBody
from litestar.types import ControllerRouterHandler
from msgspec import Struct

from coatcheck.gateway.edges.http.access import TheCaller, TheRuntime
from coatcheck.gateway.edges.http.failures import documented
from coatcheck.gateway.flows.masking import mask_text, preview_masking
from coatcheck.gateway.flows.unmasking import unmask_text
from coatcheck.masking.detection.context import Profile
from coatcheck.masking.restoring.exact import Unmasked


class MaskRequest(Struct, forbid_unknown_fields=True):
    text: str
    profile: Profile = Profile.STRICT
    explain: bool = False


class UnmaskRequest(Struct, forbid_unknown_fields=True):
    text: str


class MaskedSpan(Struct, omit_defaults=True):
    start: int
    end: int
    kind: str
    placeholder: str
    rule: str | None = None


@dataclass(frozen=True, slots=True)
class MaskResult:
    text: str
    spans: list[MaskedSpan]


@post("/mask", tags=["masking"], status_code=200, responses=documented(422), sync_to_thread=True)
def mask(data: JSONBody[MaskRequest], runtime: TheRuntime, caller: TheCaller) -> MaskResult:
    """Swap private values for placeholders. Spans are in code points of the input.

    With `explain`, each span names its rule and nothing is stored, so new placeholders in the
    result cannot be unmasked.
    """
    flow = preview_masking if data.explain else mask_text
    masked = flow(runtime, caller, data.text, data.profile)
    spans = [
        MaskedSpan(s.start, s.end, s.kind, s.placeholder, s.rule if data.explain else None)
        for s in masked.spans
    ]
    return MaskResult(str(masked.text), spans)


@post("/unmask", tags=["masking"], status_code=200, responses=documented(), sync_to_thread=True)
def unmask(data: JSONBody[UnmaskRequest], runtime: TheRuntime, caller: TheCaller) -> Unmasked:
    """Swap placeholders back. One that the scope does not know stays, with a warning."""
    return unmask_text(runtime, caller, data.text)


ROUTES: list[ControllerRouterHandler] = [mask, unmask]
