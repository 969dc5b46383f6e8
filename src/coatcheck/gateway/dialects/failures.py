"""Errors in each vendor's own shape, and replies in no known shape."""

from collections.abc import Iterator
from contextlib import contextmanager

from coatcheck.errors import ProviderError
from coatcheck.gateway.dialects.shapes import Json
from coatcheck.gateway.settings import Protocol

_TYPES = {
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    504: "timeout_error",
    529: "overloaded_error",
}


def error_body(protocol: Protocol, status: int, code: str, message: str) -> Json:
    error_type = _TYPES.get(status, "invalid_request_error" if status < 500 else "api_error")
    error = {"type": error_type, "message": message, "code": code}
    if protocol == "anthropic":
        return {"type": "error", "error": error}
    return {"error": error | {"param": None}}


@contextmanager
def expecting_protocol() -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ProviderError(
            "The provider's reply is not in its protocol. Check the base URL."
        ) from None
