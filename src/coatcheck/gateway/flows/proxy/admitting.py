"""The parts of a request that leave as they came, and so must have a harmless shape."""

import re
from collections.abc import Mapping

from coatcheck.errors import InvalidInput
from coatcheck.gateway.egress.outbound import Structure
from coatcheck.gateway.flows.caller import Caller
from coatcheck.gateway.settings import Protocol

_MODEL = re.compile(r"@?[A-Za-z0-9_.:/+-]{1,200}(?:@[A-Za-z0-9-]{1,40})?")
_FORWARDED: dict[Protocol, tuple[str, ...]] = {
    "openai": ("openai-beta",),
    "anthropic": ("anthropic-version", "anthropic-beta"),
}
_FEATURES = re.compile(r"[a-z0-9_.=-]{1,80}(?:, ?[a-z0-9_.=-]{1,80}){0,40}")


def checked_model(caller: Caller, model: object) -> str:
    if not isinstance(model, str) or not _MODEL.fullmatch(model) or ".." in model:
        raise InvalidInput("`model` must be the name of a model.")
    caller.limits.check_model(model)
    return model


def forwarded_headers(protocol: Protocol, headers: Mapping[str, str]) -> dict[str, Structure]:
    given = {name: headers[name] for name in _FORWARDED[protocol] if headers.get(name)}
    for name, value in given.items():
        if not _FEATURES.fullmatch(value):
            raise InvalidInput(f"The {name} header must be a version, or a list of features.")
    return {name: Structure(value) for name, value in given.items()}
