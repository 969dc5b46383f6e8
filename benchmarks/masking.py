"""How much masking leaks, and how much meaning it keeps.

    python benchmarks/masking.py --profile balanced prompts.jsonl

Each line is `{text, values: [{type, start, end}], needs?}`, and is scanned alone. A value has
leaked if one of its digits is readable, or a word of it that is no initial, title or legal form.
"Kept" is the share of the other words that stay readable. `needs` lists the terms without which a
model could not do the task. A value of type `optional` may be masked or not.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from coatcheck.masking.detection.detector import Detector
from coatcheck.masking.detection.scan import Context, Profile
from coatcheck.masking.policy import Policy

_PIECE = re.compile(r"\d+|[^\W\d_]{2,}")
_NAMES_NOBODY = re.compile(
    r"(?i)x+|mrs?|ms|dr|ltd|limited|llc|inc|pvt|the|and|of|https?|www|com|bank|card|upi|pos|atm"
)


def judge(row: dict[str, Any], hidden: set[int]) -> Iterator[tuple[str, bool, str]]:
    """For each value, other word and needed term: its kind, whether it went wrong, and its text."""
    text, private = row["text"], set[int]()
    for value in row["values"]:
        private.update(range(value["start"], value["end"]))
        pieces = _PIECE.finditer(text, value["start"], value["end"])
        telling = [piece for piece in pieces if not _NAMES_NOBODY.fullmatch(piece[0])]
        if telling and value["type"] != "optional":
            is_shown = any(not hidden.issuperset(range(*piece.span())) for piece in telling)
            yield value["type"], is_shown, text[value["start"] : value["end"]]
    for piece in _PIECE.finditer(text):
        if piece[0].isalpha() and private.isdisjoint(range(*piece.span())):
            yield "(word)", not hidden.isdisjoint(range(*piece.span())), piece[0]
    for term in row.get("needs", ()):
        places = re.finditer(re.escape(term), text)
        yield "(needed)", not any(hidden.isdisjoint(range(*p.span())) for p in places), term


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--profile", type=Profile, default=Profile.STRICT)
    parser.add_argument("--misses", action="store_true", help="list leaks and hidden terms")
    parser.add_argument("files", type=Path, nargs="+")
    args, detector = parser.parse_args(), Detector(Policy())
    for path in args.files:
        seen, wrong = Counter[str](), Counter[str]()
        for number, line in enumerate(path.read_bytes().splitlines(), start=1):
            row = json.loads(line)
            findings = detector.detect(row["text"], Context(args.profile))
            hidden = {place for found in findings for place in range(found.start, found.end)}
            for kind, is_wrong, text in judge(row, hidden):
                seen[kind] += 1
                wrong[kind] += is_wrong
                if args.misses and is_wrong and kind != "(word)":
                    print(f"  line {number}: {kind} {text!r}")
        kept = 1 - wrong.pop("(word)", 0) / seen.pop("(word)", 1)
        needed = wrong.pop("(needed)", 0) / seen.pop("(needed)") if "(needed)" in seen else None
        print(
            f"{path.name}, {args.profile}: leaked {wrong.total() / max(seen.total(), 1):.2%} of "
            f"{seen.total():,} values, kept {kept:.2%}"
            + ("" if needed is None else f", needed terms masked {needed:.1%}")
        )
        print("  " + ", ".join(f"{kind} {wrong[kind]}/{n}" for kind, n in seen.most_common()))


if __name__ == "__main__":
    main()
