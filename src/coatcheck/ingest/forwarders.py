"""One message as an SMS forwarder app posts it."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from coatcheck.errors import InvalidInput
from coatcheck.ingest.imports import MessageResult, PostReport, post_messages
from coatcheck.ingest.inbox import Intake
from coatcheck.owners.owner import Caller
from coatcheck.retrieval.queries.messages import MessageRows

_RECEIVED = "sms:received"
_SHAPES = (
    "The body must be {event, payload: {phoneNumber, message, receivedAt}} or "
    "{from, text, sentStamp}."
)


def is_forwarded(body: Mapping[str, object]) -> bool:
    return "event" in body or {"from", "text"} <= body.keys()


def post_forwarded(intake: Intake, caller: Caller, body: Mapping[str, object]) -> PostReport:
    """Another event is ignored, and is no error: the app would only send it again."""
    record = _record(body)
    if record is None:
        return PostReport(results=[MessageResult(0, "ignored", reason="it is another event")])
    if record["received_at"] in (None, ""):
        return _post_undated(intake, caller, record)
    return _checked(post_messages(intake, caller, [record]))


def _record(body: Mapping[str, object]) -> dict[str, object] | None:
    """The app's own id is not used, since it changes from one delivery to the next."""
    if "event" not in body and "text" in body:
        time = body.get("sentStamp") or body.get("receivedStamp")
        return {"sender": body.get("from"), "text": body["text"], "received_at": time}
    if isinstance(body.get("event"), str) and body["event"] != _RECEIVED:
        return None
    payload = body.get("payload")
    if not (isinstance(payload, dict) and "message" in payload):
        raise InvalidInput(_SHAPES)
    sender = payload.get("phoneNumber") or payload.get("sender")
    return {"sender": sender, "text": payload["message"], "received_at": payload.get("receivedAt")}


def _post_undated(intake: Intake, caller: Caller, record: dict[str, object]) -> PostReport:
    """It is dated now. The same text from the same sender by the end of tomorrow is a repeat."""
    now = datetime.now(UTC)
    with intake.store.reading() as tx:
        rows = MessageRows(tx, caller.owner.id)
        days = (now.date(), now.date() - timedelta(days=1))
        ids = [rows.generated_id(ascii([record["sender"], record["text"], day])) for day in days]
        known = next((each for each in ids if rows.row_ids_of([each])), ids[0])
    report = post_messages(intake, caller, [record | {"id": known, "received_at": now.isoformat()}])
    if report.results[0].status != "conflict":  # which differs in nothing but its time
        return _checked(report)
    return PostReport(
        duplicates=1, results=[replace(report.results[0], status="duplicate", reason=None)]
    )


def _checked(report: PostReport) -> PostReport:
    if report.results[0].status == "invalid":
        raise InvalidInput(f"The message cannot be added: {report.results[0].reason}.")
    return report
