"""The owner's corrections. They are stored beside the readings, so a rebuild keeps them."""

import time
from dataclasses import asdict, replace

import msgspec

from coatcheck.errors import InvalidInput
from coatcheck.formats.dates import YEARS
from coatcheck.ledger.categories import CATEGORIES
from coatcheck.ledger.entry import decode_entries
from coatcheck.ledger.queries.entries import EntryRows
from coatcheck.ledger.queries.readings import ReadingRows
from coatcheck.ledger.records import UNCORRECTED, Correction, Report
from coatcheck.ledger.units import LARGEST, fits
from coatcheck.masking.money.currencies import resolve_currency
from coatcheck.owners.owner import Owner
from coatcheck.retrieval.message import message_with_id
from coatcheck.storage.store import Transaction

_LONGEST_NAME = 200


def correct(
    tx: Transaction,
    owner: Owner,
    message_id: str,
    change: Correction | None,
    *,
    whole_wording: bool = False,
) -> int:
    """Add to a message's correction, or drop it if `change` is None. Returns the message's row."""
    row_id, _ = message_with_id(tx, owner.id, message_id)
    readings = ReadingRows(tx, owner.id)
    if change is None:
        readings.set_correction(row_id, None)
        return row_id
    if change == UNCORRECTED and not whole_wording:
        raise InvalidInput("The correction changes nothing.")
    _check(change)
    report = Report.of(readings.of_message(row_id), owner.zone)
    given = {name: value for name, value in asdict(change).items() if value is not None}
    combined = replace(report.correction, **given)
    _check_against(report, combined, _is_duplicate(tx, owner, row_id))
    if whole_wording:
        _check_teachable(report, combined)
        combined = replace(combined, taught_at=time.time())
    readings.set_correction(row_id, msgspec.json.encode(combined))
    return row_id


def check_category(category: str) -> None:
    if category not in CATEGORIES:
        raise InvalidInput(f"A category must be one of: {', '.join(CATEGORIES)}.")


def check_currency(currency: str) -> None:
    if resolve_currency(currency) != currency:
        raise InvalidInput("A currency must be an ISO 4217 code in capitals, such as INR.")


def check_name(name: str) -> None:
    if not (any(map(str.isalnum, name)) and len(name) <= _LONGEST_NAME and name.isprintable()):
        raise InvalidInput(
            f"A name must hold a letter or digit, and {_LONGEST_NAME} characters at most."
        )


def _check(change: Correction) -> None:
    if change.amount is not None and not (fits(change.amount) and change.amount > 0):
        raise InvalidInput(f"An amount must be above 0 and at most {LARGEST:,}, to 4 decimals.")
    if change.day is not None and change.day.year not in YEARS:
        raise InvalidInput(f"A date must be from {YEARS[0]} to {YEARS[-1]}.")
    if change.category is not None:
        check_category(change.category)
    if change.currency is not None:
        check_currency(change.currency)
    if change.party is not None:
        check_name(change.party)


def _check_against(report: Report, correction: Correction, is_duplicate: bool) -> None:
    if not (correction.excluded or replace(report, correction=correction).payment):
        needed = "a direction" if report.reading.mention else "a direction and an amount"
        raise InvalidInput(f"No payment was read in that message, so give {needed}.")
    if is_duplicate and not correction.separate:
        raise InvalidInput(
            "That message repeats another's payment. Correct the entry that lists it among its "
            "duplicates, or mark this one as separate."
        )


def _check_teachable(report: Report, correction: Correction) -> None:
    outline = report.record.outline
    if outline is None:
        raise InvalidInput("Only a bank's message about a payment has a wording to correct.")
    taught = (correction.direction, correction.amount, correction.currency, correction.category)
    if not (any(taught) or correction.excluded or correction.is_refund is not None):
        raise InvalidInput(
            "A wording can be given a direction, an amount, a currency or a category, or be "
            "marked as a refund or as no payment."
        )
    if correction.amount and correction.amount not in map(abs, outline.figures):
        raise InvalidInput(
            "To correct a whole wording, the amount must be a figure in the message."
        )


def _is_duplicate(tx: Transaction, owner: Owner, row_id: int) -> bool:
    entries = decode_entries(EntryRows(tx, owner.id).of_messages([row_id]))
    return any(entry.status == "duplicate" for entry in entries.values())
