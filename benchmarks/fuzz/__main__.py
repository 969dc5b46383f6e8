"""Fuzz one parser with atheris, from the dependency group `fuzz`.

    python -m benchmarks.fuzz restorer --seconds 60

An input that crashes it, takes ten seconds or takes 2 GB is saved, and `--replay` runs it again.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["coatcheck"], enable_loader_override=False):
    from benchmarks.fuzz.seeds import WORDS
    from benchmarks.fuzz.targets import TARGETS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--folder", type=Path, help="Keeps the inputs, for the next run to go on.")
    parser.add_argument("--replay", type=Path)
    given = parser.parse_args()
    check, seeds, longest = TARGETS[given.target]
    if given.replay:
        check(given.replay.read_bytes())
        return

    folder = given.folder or Path(tempfile.mkdtemp(prefix="fuzz-"))
    corpus, words = folder / given.target, folder / "words"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds()):
        (corpus / f"seed-{number}").write_bytes(seed)
        check(seed)  # What is loaded on first use must not count as a hang.
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in WORDS)
    words.write_text("".join(f'"{word}"\n' for word in escaped))
    options = {
        "max_total_time": given.seconds,
        "seed": given.seed,
        "max_len": longest,
        "dict": words,
        "timeout": 10,
        "rss_limit_mb": 2048,
        "artifact_prefix": f"{corpus}-",
        "verbosity": 0,
        "print_final_stats": 1,
    }
    atheris.Setup([sys.argv[0], *(f"-{k}={v}" for k, v in options.items()), str(corpus)], check)
    atheris.Fuzz()


main()
