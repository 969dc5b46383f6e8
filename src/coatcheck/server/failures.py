"""Every failure as `{"error": {"code", "message"}}`, with no private text in it or in the log."""

import logging
import re
from dataclasses import dataclass
from typing import Any

from litestar import Request, Response
from litestar.exceptions import HTTPException, ValidationException
from litestar.openapi import ResponseSpec

from coatcheck import errors
from coatcheck.errors import Cause, describe_crash
from coatcheck.gateway.tally import Refusal, current_tally

MOST_BODY_BYTES = 16 * 1024 * 1024

_log = logging.getLogger("coatcheck")

# A subclass comes before its base.
_STATUSES: dict[type[errors.CoatcheckError], int] = {
    errors.TooLarge: 413,
    errors.InvalidInput: 400,
    errors.Unauthorized: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.RateLimited: 429,
    errors.Blocked: 422,
    errors.MaskingFailed: 422,
    errors.ProviderTimeout: 504,
    errors.ProviderError: 502,
    errors.StoreError: 503,
    errors.ShuttingDown: 503,
}
_FRAMEWORK_FAILURES = {
    400: (errors.InvalidInput.code, "The body is not valid JSON in UTF-8."),
    404: (errors.NotFound.code, "There is no such route."),
    405: ("method_not_allowed", "That route does not take this method."),
    413: (errors.TooLarge.code, f"The body is over {MOST_BODY_BYTES >> 20} MB."),
}
_FRAMEWORK_CAUSES = {400: Cause.INVALID, 404: Cause.ROUTE, 405: Cause.ROUTE, 413: Cause.SIZE}
# The validator's other messages quote what was sent.
_HARMLESS = re.compile(r"Expected [\w`| ,<>=]+|Object missing required field `\w+`")


@dataclass(frozen=True, slots=True)
class ErrorDetail:
    code: str
    """Stable. docs/http.md lists them."""
    message: str


@dataclass(frozen=True, slots=True)
class ErrorBody:
    error: ErrorDetail


@dataclass(frozen=True, slots=True)
class UnansweredBody(ErrorBody):
    sent: errors.SentPrompt


def documented(*statuses: int) -> dict[int, ResponseSpec]:
    """For a route's `responses`. Every route can refuse a request or a key, or lack its store."""
    spec = ResponseSpec(
        ErrorBody, generate_examples=False, description="Refused or failed; see `error.code`."
    )
    return dict.fromkeys(sorted((400, 401, 403, 413, 503, *statuses)), spec)


def describe(error: Exception) -> tuple[int, ErrorBody]:
    """What the client is told. Its code also goes to the request's log line and the metrics."""
    status, body = _described(error)
    tally, code = current_tally(), body.error.code
    tally.error_code = code
    if isinstance(error, errors.CoatcheckError):
        tally.refusal = Refusal(code, error.cause, error.key_id) if error.cause else None
    elif status in _FRAMEWORK_CAUSES:
        tally.refusal = Refusal(code, _FRAMEWORK_CAUSES[status])
    return status, body


def _described(error: Exception) -> tuple[int, ErrorBody]:
    if isinstance(error, errors.CoatcheckError):
        status = next((s for kind, s in _STATUSES.items() if isinstance(error, kind)), 500)
        detail = ErrorDetail(error.code, str(error))
        sent = error.sent if isinstance(error, errors.ProviderError) else None
        return status, UnansweredBody(detail, sent) if sent else ErrorBody(detail)
    if isinstance(error, ValidationException) and isinstance(error.extra, list):
        return _described(errors.InvalidInput(" ".join(map(_field_problem, error.extra))))
    if isinstance(error, HTTPException) and error.status_code in _FRAMEWORK_FAILURES:
        code, message = _FRAMEWORK_FAILURES[error.status_code]
        return error.status_code, ErrorBody(ErrorDetail(code, message))
    if isinstance(error, RecursionError):
        return _described(errors.InvalidInput("The body is nested too deeply."))
    _log.error("A request failed: %s", describe_crash(error))
    return _described(errors.CoatcheckError("Coatcheck has a bug. The server's log says where."))


def respond(request: Request[Any, Any, Any], error: Exception) -> Response[ErrorBody]:
    status, body = describe(error)
    return Response(body, status_code=status, headers=headers_for(error))


def headers_for(error: Exception) -> dict[str, str]:
    match error:
        case errors.Unauthorized():
            return {"WWW-Authenticate": "Bearer"}
        case errors.BudgetSpent():
            return {"Retry-After": str(error.wait_seconds), "X-Should-Retry": "false"}
        case errors.RateLimited():
            return {"Retry-After": str(error.wait_seconds)}
        case errors.ProviderUnreachable():
            return {}
        case errors.SettingsError() | errors.ProviderError():  # That may have been paid for.
            return {"X-Should-Retry": "false"}
    return {}


def _field_problem(problem: dict[str, str]) -> str:
    message, field = problem.get("message", ""), problem.get("key", "data")
    if "unknown field" in message:
        return "The body has a field that this route does not take."
    harmless = _HARMLESS.match(message)
    where = "The body" if field == "data" else f"`{field}`"
    return f"{where} is wrong: {harmless[0].strip() if harmless else 'it is not a valid value'}."
