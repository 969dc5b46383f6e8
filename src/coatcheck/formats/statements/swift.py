"""SWIFT's MT940 and MT942, which the mt-940 library parses."""

import logging
import re
from collections.abc import Iterator
from typing import Any

import mt940

from coatcheck.errors import InvalidInput, TooLarge
from coatcheck.formats.decoding import TextFile
from coatcheck.formats.rows import CUT_SHORT, MAX_TEXT_LENGTH, SkippedRow
from coatcheck.formats.statements.cells import WrittenAmount
from coatcheck.formats.statements.model import (
    RawStatement,
    StatementRow,
    check_row_count,
    narration_of,
    with_balances,
)

# It logs the text of each field that it cannot parse.
logging.getLogger("mt940").setLevel(logging.CRITICAL + 1)

_TAG = re.compile(r"(?m)(?:^|\{4:)\s*:(\d\d[A-Z]?|NS):")
_SEPA_PART = re.compile(r"/(NAME|REMI|CNTP|[A-Z]{4})/")


def is_swift(text: TextFile) -> bool:
    found = {tag[:2] for tag in _TAG.findall(text.head)}
    return len(found & {"20", "25", "28", "60", "61"}) >= 3 and not text.head.lstrip().startswith(
        ("[", '{"', "<")
    )


def read_swift(text: TextFile) -> Iterator[RawStatement]:
    block: list[tuple[int, str, str]] = []
    for number, (line, tag, value) in enumerate(_fields(text)):
        check_row_count(number // 2)
        if tag in ("20", "25") and any(known.startswith(("61", "62")) for _, known, _ in block):
            yield _statement(block)
            block = []
        block.append((line, tag, value))
    yield _statement(block)


def _fields(text: TextFile) -> Iterator[tuple[int, str, str]]:
    """Each with its line and tag. What stands between two statements is left out."""
    start, tag, value = 0, "", ""
    for number, line in enumerate(text.lines(), start=1):
        found = _TAG.search(line.strip("\x01\x03"))
        if (found or line.strip()[:2] in ("-", "-}", "-\x03")) and tag:
            yield start, tag, value
            tag = ""
        if found:
            start, tag, value = number, found[1], line.partition(f":{found[1]}:")[2]
        elif tag:
            value += line
        if len(value) > MAX_TEXT_LENGTH:
            raise TooLarge(f"The field at line {start} has over {MAX_TEXT_LENGTH:,} characters.")
    if tag:
        yield start, tag, value


def _parsed(*fields: tuple[int, str, str]) -> Any:
    """None if the library cannot read them."""
    parsed = mt940.models.Transactions(options=mt940.Options.all())
    try:
        parsed.parse("".join(f":{tag}:{value.strip()}\n" for _, tag, value in fields))
    except (RuntimeError, ValueError, ArithmeticError, LookupError, TypeError):
        return None
    return parsed


def _statement(block: list[tuple[int, str, str]]) -> RawStatement:
    """Each transaction is parsed by itself, so that a damaged one costs that one alone."""
    by_tag = {field[1][:2]: field for field in block}
    opening, closing = (_balance(by_tag.get(tag)) for tag in ("60", "62"))
    stated = opening or closing
    currency = stated.currency if stated else by_tag["34"][2][:3] if "34" in by_tag else None
    account = by_tag["25"][2].split("\n")[0].strip() if "25" in by_tag else ""
    account = account.removesuffix(currency or "").strip(" /")
    rows = []
    for at, field in enumerate(block):
        if field[1] == "61":
            after = block[at + 1 : at + 12]
            details = after[
                : next((n for n, f in enumerate(after) if f[1] not in ("86", "NS")), 11)
            ]
            rows.append(_row(field, details, account or None, currency))
    if opening and "62" not in by_tag:
        if rows and block[-1][1] == "61":
            rows.pop()  # Its amount may be cut too.
        rows.append(SkippedRow(f"after line {block[-1][0]}", CUT_SHORT))
    if not (rows or stated or account):
        raise InvalidInput("This MT940 file is damaged. Download it again.")
    amounts = (None if balance is None else balance.amount for balance in (opening, closing))
    return RawStatement("MT940", with_balances(next(amounts), rows, next(amounts)))


def _balance(field: tuple[int, str, str] | None) -> Any:
    parsed = field and _parsed((field[0], field[1], field[2].split("\n")[0]))
    return None if parsed is None else next((b.amount for b in parsed.data.values()), None)


def _row(
    field: tuple[int, str, str],
    details: list[tuple[int, str, str]],
    account: str | None,
    currency: str | None,
) -> StatementRow | SkippedRow:
    place = f"line {field[0]}"
    line, _, more = field[2].partition("\n")
    if not re.search(r"\d,|[CD][A-Z]?\d", line[6:]):
        line, more = line + more, ""
    parsed = _parsed((field[0], "61", line), *details) or _parsed((field[0], "61", line))
    if not parsed:
        return SkippedRow(place, "its :61: field cannot be read")
    data = parsed[0].data
    if not data["amount"].amount:
        return SkippedRow(place, "it has no amount")
    known_as = (data.get("bank_reference") or "").strip()
    return StatementRow(
        place,
        date=(data.get("entry_date") or data["date"]).isoformat(),
        narration=_narration(data) or narration_of([more]),
        amounts={"amount": WrittenAmount.of(data["amount"].amount)},
        transaction_id=known_as if known_as not in ("", "NONREF") else None,
        currency=currency,
        account=account,
    )


def _narration(data: dict[str, Any]) -> str:
    """German banks number the parts of :86:, and Dutch ones name them between slashes."""
    if not (details := data.get("transaction_details")):
        keys = ("applicant_name", "purpose", "additional_purpose", "non_swift_text")
        return narration_of(map(data.get, keys)) or narration_of([data.get("posting_text")])
    _, *split = _SEPA_PART.split(details.replace("\n", ""))
    parts = dict(zip(split[::2], split[1::2], strict=True))
    party = parts.get("NAME") or "".join(parts.get("CNTP", "").split("/")[2:3])
    remark = parts.get("REMI", "").removeprefix("USTD//")
    return narration_of([party.strip("/"), remark.strip("/")]) or narration_of([details])
