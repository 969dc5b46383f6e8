"""How well single messages are read for the ledger.

    python benchmarks/ledger_reading.py LABELLED.jsonl... [--misses]

Each line is `{text, sender?, entry}`, where `entry` is null if no money moved, or else
`{direction, amount, currency?, party?, reference?, balance?, fee?, category?}`.
"""

import argparse
import json
from collections import Counter
from decimal import Decimal
from pathlib import Path
from typing import Any

from coatcheck.ledger.reading.facts import Reading
from coatcheck.ledger.reading.reader import read_message
from coatcheck.masking.detection.detector import Detector
from coatcheck.masking.detection.scan import Context, Profile
from coatcheck.masking.policy import Policy

RIGHT = "payments: right"


def compare(reading: Reading, row: dict[str, Any]) -> dict[str, bool]:
    """The details count only where the amount and the direction are right."""
    payment, entry = reading.payment, row["entry"]
    if not entry:
        return {"others: an entry": bool(payment), "others: a doubt": bool(reading.doubt)}
    expected = (entry["direction"], Decimal(entry["amount"]))
    is_right = payment is not None and (payment.direction, payment.amount) == expected
    verdicts = {
        RIGHT: is_right,
        "payments: a doubt": bool(reading.doubt),
        "payments: misread or dropped": not (is_right or reading.doubt),
    }
    if payment and is_right:
        category = payment.category or "other"
        texts = {field: getattr(payment, field) for field in ("currency", "party", "reference")}
        sums = {"fee": payment.fee, "balance": reading.balance and reading.balance.amount}
        verdicts |= {f: plain(v) == plain(entry[f]) for f, v in texts.items() if entry.get(f)}
        verdicts |= {f: (v or 0) == Decimal(entry[f]) for f, v in sums.items() if entry.get(f)}
        if entry.get("category") and payment.direction != "own":
            verdicts["category: right"] = category == entry["category"]
            verdicts["category: wrong"] = category not in (entry["category"], "other")
    return verdicts


def plain(value: str | None) -> str:
    return "".join(filter(str.isalnum, (value or "").casefold()))


def score(path: Path, *, use_senders: bool, misses: str | None) -> None:
    rows = [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
    detector, context = Detector(Policy()), Context(Profile.STRICT, is_question=False)
    count: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for row in rows:
        findings = detector.detect(row["text"], context)
        reading = read_message(row["text"], findings, row.get("sender") if use_senders else None)
        verdicts = compare(reading, row)
        total.update(verdicts.keys())
        count.update(name for name, verdict in verdicts.items() if verdict)
        is_false_entry = misses == RIGHT and verdicts.get("others: an entry")
        if misses and (is_false_entry or verdicts.get(misses) is False):
            read = reading.payment or reading.doubt or reading.non_payment or reading.topic
            print(f"{row.get('sender')}: {row['text']!r}\n  labelled {row['entry']}\n  read {read}")
    print(f"{path}: {len(rows)} messages")
    for name in sorted(total):
        print(f"  {name:30}{count[name]:5} of {total[name]:<5}{count[name] / total[name]:7.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Score the reading of labelled messages.")
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument(
        "--misses", nargs="?", const=RIGHT, metavar="FIELD", help="print what is read wrongly"
    )
    parser.add_argument("--no-senders", action="store_true", help="read without the senders")
    arguments = parser.parse_args()
    for path in arguments.paths:
        score(path, use_senders=not arguments.no_senders, misses=arguments.misses)


if __name__ == "__main__":
    main()
