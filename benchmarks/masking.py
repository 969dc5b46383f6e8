"""How much the real `coatcheck mask` command leaks, and how much meaning it keeps.

    python benchmarks/masking.py --scorer score_masking.py --profile balanced prompts.jsonl

A labelled file has lines of `{text, values: [{type, start, end}]}`. Each file is masked in a
throwaway data folder. Even and odd lines are also scored apart: rules are tuned on the even ones.
"""

import argparse
import json
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

NAMES = {"receiver", "sender", "person", "term"}
# The kinds of placeholder that are right for a type of label. Any other type is its own kind.
RIGHT_KINDS = {
    "party": NAMES | {"upi"},
    "person": NAMES,
    "place": NAMES | {"address"},
    "account": {"account", "card"},
    "reference": {"refid"},
}


def mask(rows: list[dict], profile: str) -> list[dict]:
    command = [Path(sys.executable).with_name("coatcheck"), "mask", "--jsonl", "--profile", profile]
    with tempfile.TemporaryDirectory() as home:
        done = subprocess.run(
            command,
            input="".join(json.dumps({"text": row["text"]}) + "\n" for row in rows),
            stdout=subprocess.PIPE,
            encoding="utf-8",
            env=os.environ | {"COATCHECK_HOME": home},
            check=True,
        )
    return [json.loads(line) for line in done.stdout.split("\n") if line]


def kind_over(value: dict, spans: list[dict]) -> str | None:
    """The kind of the placeholder that hides the most of a labelled value."""

    def overlap(span: dict) -> int:
        return min(span["end"], value["end"]) - max(span["start"], value["start"])

    best = max(spans, key=overlap, default=None)
    return best["kind"] if best and overlap(best) > 0 else None


def share_of_right_kinds(rows: list[dict], results: list[dict]) -> float | None:
    verdicts = [
        kind in RIGHT_KINDS.get(value["type"], {value["type"]})
        for row, result in zip(rows, results, strict=True)
        for value in row["values"]
        if value["type"] != "optional" and (kind := kind_over(value, result["spans"]))
    ]
    return sum(verdicts) / len(verdicts) if verdicts else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--scorer", required=True, help="the path of score_masking.py")
    parser.add_argument("--profile", choices=["strict", "balanced"], default="strict")
    parser.add_argument("--misses", action="store_true", help="list each leaked value")
    parser.add_argument("files", type=Path, nargs="+")
    args = parser.parse_args()
    scorer = runpy.run_path(args.scorer)
    for path in args.files:
        rows = scorer["read_rows"](path.read_text(encoding="utf-8"))
        results = mask(rows, args.profile)
        total = scorer["score"](rows, results)
        print(f"{path.name}, {args.profile}: {total}")
        for first, half in enumerate(("even", "odd")):
            part = scorer["score"](rows[first::2], results[first::2])
            print(f"  {half} lines: leaked {part.leaked:.2%}, kept {part.kept:.2%}")
        if (right := share_of_right_kinds(rows, results)) is not None:
            print(f"  right kind: {right:.2%} of the masked values")
        for miss in total.misses if args.misses else ():
            print(f"  {miss}")


if __name__ == "__main__":
    main()
