"""A small learned tagger for the names that the rules miss: a logistic model of a word's kind and
its neighbours. It knows no name by heart. `scripts/train_tagger.py` makes its weights.
"""

import gzip
import json
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import chain

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.detection.words import indexes_between
from coatcheck.masking.lexicon.names import NameClass, is_grammar, is_software, name_odds
from coatcheck.masking.lexicon.tokens import word_set
from coatcheck.masking.lexicon.vocabulary import Tag, Tier
from coatcheck.masking.recognizers.people.evidence import TITLES, WeighedWords
from coatcheck.masking.structure.labels import is_label
from coatcheck.masking.values import Finding

WEIGHTS = files(__package__) / "tagger.json.gz"

# Log odds. A leak costs more than a hidden word, but near code a strange word is a library.
_ENOUGH = -2.4
_ENOUGH_NEAR_CODE = -0.5
_AFTER_A_VERB = word_set("to the a an it this that me us them him her all as")


def tagged_names(scan: Scan, evidence: WeighedWords) -> Iterator[Finding]:
    """Each as a `term`, since it is a guess, or as the rest of a name that was found."""
    weights, names = _weights(), names_by_edge(scan)
    for index in candidates(scan, evidence):
        start, end = evidence.span(index)
        odds = sum(weights.get(each, 0.0) for each in features(evidence, index, names))
        odds += evidence.has_unexplained_capital(index)  # Work is spelt with more care than posts.
        beside = names.get(start - 1) or names.get(-end - 1)
        if odds < _ENOUGH or (
            not beside and odds < _ENOUGH_NEAR_CODE and evidence.is_technical(index)
        ):
            continue
        found = Finding(start, end, "term", "person.tagger")
        if beside and scan.text[min(end, beside.end)] in " -":
            found = beside._replace(start=min(start, beside.start), end=max(end, beside.end))
        names[found.end] = found
        yield found


def names_by_edge(scan: Scan) -> dict[int, Finding]:
    """By their ends, and by their starts as negative numbers."""
    names = [found for found in scan.findings if found.rule.startswith("person.")]
    return {edge: found for found in names for edge in (found.end, -found.start)}


def candidates(scan: Scan, evidence: WeighedWords) -> Iterator[int]:
    """It has seen only English, and leaves alone what has another explanation."""
    prose = (passage for passage in scan.passages if not passage.is_bank_message)
    for index in chain.from_iterable(indexes_between(evidence.words, *p[:2]) for p in prose):
        word = evidence.words[index]
        if word.tier >= Tier.CORE or len(word.key) < 2 or not word.key[0].isascii():
            continue
        look = evidence.looks[index]
        is_word = look.name_class is NameClass.WORD and not word.is_loud
        if is_word or look.name_class is NameClass.THING or not look.may_follow_cue:
            continue
        if not evidence.is_english:
            return
        is_other = (
            is_software(look.key)
            or look.key in TITLES
            or (look.name_class is None and is_label(look.key))
            or scan.text.endswith(("@", "#", "/", "\\"), 0, word.start)
            or evidence.is_place(index)
            or Tag.MONTH in word.tags
            or (look.name_class is not None and _is_imperative(evidence, index))
        )
        if not is_other and evidence.stands_alone(index):
            yield index


def _is_imperative(evidence: WeighedWords, index: int) -> bool:
    """`Bill to` and `Mark the`."""
    following = evidence.look_after(index)
    return bool(following and following.key in _AFTER_A_VERB) and evidence.starts_sentence(index)


def features(evidence: WeighedWords, index: int, names: dict[int, Finding]) -> list[str]:
    look, (start, end) = evidence.looks[index], evidence.span(index)
    sort, shape, text = _sort(evidence, index), look.shape.name, evidence.text
    before, after = _sort(evidence, index - 1), _sort(evidence, index + 1)
    previous, following = _common_word(evidence, index - 1), _common_word(evidence, index + 1)
    left, right = text[max(start - 2, 0) : start].strip()[-1:], text[end : end + 2].strip()[:1]
    left, right = (mark if not mark.isalnum() else "0" * mark.isdigit() for mark in (left, right))
    beside = f"{start - 1 in names} {-end - 1 in names}"
    odds = round(name_odds(look.key) * 3) if look.name_class in (None, NameClass.RARE) else None
    return [
        "",
        f"sort {sort}",
        f"points {sort} {evidence.points(index)}",
        f"tier {sort} {look.tier.name}",
        f"length {sort} {min(look.length, 8)}",
        f"odds {odds} {shape}",
        f"ending {look.key[-2:]}",
        f"first {sort} {evidence.starts_sentence(index)}",
        f"capital {sort} {evidence.has_unexplained_capital(index)}",
        f"english {sort} {evidence.is_english}",
        f"beside {beside}",
        f"beside {beside} {sort}",
        f"marks {left} {shape}",
        f"marks {shape} {right}",
        f"before {before} {left}",
        f"after {after} {right}",
        f"pair {before} {bool(left)} {sort}",
        f"pair {sort} {bool(right)} {after}",
        f"previous {previous}",
        f"previous {previous} {shape}",
        f"following {following}",
        f"following {following} {shape}",
        f"two before {_common_word(evidence, index - 2)}",
        f"two after {_common_word(evidence, index + 2)}",
    ]


def _sort(evidence: WeighedWords, index: int) -> str:
    if not 0 <= index < len(evidence.words):
        return "edge"
    look = evidence.looks[index]
    name_class = "grammar" if is_grammar(look.key) else look.name_class and look.name_class.name
    return f"{look.shape.name}-{name_class}"


def _common_word(evidence: WeighedWords, index: int) -> str:
    is_inside = 0 <= index < len(evidence.words)
    is_common = is_inside and evidence.looks[index].name_class is NameClass.WORD
    return evidence.words[index].key if is_common else ""


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(gzip.decompress(WEIGHTS.read_bytes()))
    return weights
