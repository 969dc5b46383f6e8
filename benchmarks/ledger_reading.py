"""How well single messages are read for the ledger.

    python benchmarks/ledger_reading.py LABELLED.jsonl... [--misses]

Each line is `{text, sender?, entry}`, where `entry` is null if no money moved, or else
`{direction, amount, currency?, party?, reference?}`.
"""

import argparse
import json
import time
from collections import Counter
from decimal import Decimal
from pathlib import Path
from typing import Any

from coatcheck.ledger.reading.facts import Payment, Topic
from coatcheck.ledger.reading.reader import read_message
from coatcheck.masking.detection.context import Context, Profile
from coatcheck.masking.detection.detector import Detector
from coatcheck.masking.policy.rules import Policy

ENTRY = "amount and direction"
DETAILS = ("currency", "party", "reference")


def compare(payment: Payment | None, entry: dict[str, Any]) -> dict[str, bool]:
    """Whether each labelled field was read right."""
    expected = (entry["direction"], Decimal(entry["amount"]))
    verdicts = {ENTRY: payment is not None and (payment.direction, payment.amount) == expected}
    for field in DETAILS:
        if entry.get(field):
            verdicts[field] = plain(getattr(payment, field, None)) == plain(entry[field])
    return verdicts


def plain(value: str | None) -> str:
    return "".join(filter(str.isalnum, (value or "").casefold()))


def score(path: Path, *, use_senders: bool, show_misses: bool) -> None:
    rows = [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
    detector, context = Detector(Policy()), Context(Profile.STRICT, is_question=False)
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    seconds = 0.0
    for row in rows:
        findings = detector.detect(row["text"], context)
        started = time.process_time()
        reading = read_message(row["text"], findings, row.get("sender") if use_senders else None)
        seconds += time.process_time() - started
        is_unread = reading.topic is Topic.UNREAD
        if row["entry"]:
            verdicts = compare(reading.payment, row["entry"])
            is_miss = not verdicts[ENTRY]
            verdicts["entries left unread"] = is_unread
        else:
            is_miss = reading.payment is not None
            verdicts = {"others making an entry": is_miss, "others left unread": is_unread}
        total.update(verdicts.keys())
        right.update(name for name, verdict in verdicts.items() if verdict)
        if is_miss and show_misses:
            print(f"{row['text']!r}\n  labelled {row['entry']}\n  read     {reading}")
    print(f"{path}: {len(rows)} messages, {seconds / max(len(rows), 1) * 1000:.2f} ms each")
    for name in sorted(total):
        print(f"  {name:24}{right[name]:5} of {total[name]:<5}{right[name] / total[name]:7.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Score the reading of labelled messages.")
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--misses", action="store_true", help="print each message read wrongly")
    parser.add_argument("--no-senders", action="store_true", help="read without the senders")
    arguments = parser.parse_args()
    read_message("", [])  # Loads the word lists, so that the timing leaves them out.
    for path in arguments.paths:
        score(path, use_senders=not arguments.no_senders, show_misses=arguments.misses)


if __name__ == "__main__":
    main()
