"""How long detection takes: beside Presidio's defaults, and on inputs made to be slow.

    python benchmarks/masking_speed.py

The comparison needs the spaCy pipeline en_core_web_sm. Times are processor time, the best of
several rounds, with the two contenders taking turns.
"""

import time
from collections.abc import Callable
from functools import partial

import spacy
import tldextract
from presidio_analyzer import AnalyzerEngine
from presidio_analyzer.nlp_engine import SpacyNlpEngine

from coatcheck.masking.detection.detector import Detector
from coatcheck.masking.detection.scan import Context, Profile
from coatcheck.masking.policy import Policy

PIPELINE = "en_core_web_sm"
# Each is 160 characters long.
MESSAGES = [
    "Rs.2,340.50 debited from A/c XX4417 on 12-03-25 to GREEN TABLE CAFE. UPI Ref 507112398845. "
    "Avl Bal Rs.18,220.10. Not you? Call 18002000000 to stop your card now",
    "Dear Customer, INR 45,000.00 was credited to your account ending 9031 on 01-Apr-25 by NEFT "
    "from Mira Holt, reference N091250044. Balance is INR 61,904.35. Bank.",
    "Your card ending 5521 was used for USD 18.75 at Harbour Books on 04/02 at 14:05. If this was "
    "not you, write to help@bank.example or call +1 415 555 0134 at once",
]
# Each is repeated to fill a text.
HOSTILE = [
    *("=", " ", "\n", "a", "A", "1", "1 ", "1,", "1.", "1-", "a.", "a@", "a:", "\u200b", "王"),
    *("Rs 1 ", "to A ", "UPI/", "XX1 ", "one ", "#amount_1", "http://", "+1 ", "Kevin ", "A. "),
    *("12 Oak St ", "Zorb 1,", "password=", 'token:"\\', "sk-", "-----BEGIN PRIVATE KEY-----"),
    *("* a ", ".aa/ ", "_.aa/", "a:1", "fee=", "é\u00a0", "ref 5550134 call ", "1:00 "),
]
SMALL, LARGE = 5_000, 40_000
ROUNDS, REPEATS = 7, 20


def presidio_defaults() -> Callable[[str], object]:
    # Presidio's email recogniser would otherwise download the list of public suffixes.
    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)
    engine = SpacyNlpEngine(models=[{"lang_code": "en", "model_name": PIPELINE}])
    engine.nlp = {"en": spacy.load(PIPELINE)}
    return partial(AnalyzerEngine(nlp_engine=engine).analyze, language="en")


def seconds(detect: Callable[[str], object], texts: list[str]) -> float:
    started = time.process_time()
    for text in texts:
        detect(text)
    return (time.process_time() - started) / len(texts)


def compare(ours: dict[str, Callable[[str], object]]) -> None:
    if not spacy.util.is_package(PIPELINE):
        print(f"No comparison with Presidio: {PIPELINE} is not installed.")
        return
    contenders = {"Presidio's defaults": presidio_defaults(), **ours}
    rounds = [
        [seconds(detect, MESSAGES * REPEATS) for detect in contenders.values()]
        for _ in range(ROUNDS)
    ]
    best = [min(times) for times in zip(*rounds, strict=True)]
    for name, taken in zip(contenders, best, strict=True):
        print(f"{name}: {taken * 1000:.2f} ms a message, {taken / best[0]:.1%} of Presidio's time")


def growth(name: str, detect: Callable[[str], object]) -> None:
    """Linear time costs the same for each character of a small text and of a large one."""
    costs = {
        unit: [
            min(seconds(detect, [unit * (size // len(unit))]) for _ in range(2)) / size
            for size in (SMALL, LARGE)
        ]
        for unit in HOSTILE
    }
    slowest = max(costs, key=lambda unit: costs[unit][1])
    steepest = max(costs, key=lambda unit: costs[unit][1] / costs[unit][0])
    small, large = costs[steepest]
    print(f"{name}, slowest input {slowest!r}: {costs[slowest][1] * 1e6:.0f} µs a character")
    print(
        f"{name}, steepest input {steepest!r}: {large / small:.1f} times the cost a character "
        f"at {LARGE // SMALL} times the size"
    )


def main() -> None:
    detector = Detector(Policy())
    ours = {str(profile): partial(detector.detect, context=Context(profile)) for profile in Profile}
    compare(ours)
    for name, detect in ours.items():
        growth(name, detect)


if __name__ == "__main__":
    main()
