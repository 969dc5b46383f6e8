"""Rebuild the lists in src/coatcheck/masking/lexicon/name_lists/.

    pip install faker==40.83.0 mimesis==22.2.0 names==0.3.0 spacy-lookups-data==1.0.5
    python -m spacy download en_core_web_lg
    apt-get install wamerican
    python scripts/build_names.py /usr/share/dict/american-english

Three things decide a word's class: whether public name lists hold it, how often English writers
capitalise it, and how much its word vector resembles those of listed names. NOTICE has the credits.
"""

import gzip
import math
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import spacy
from name_sources import (
    UNSEEN,
    WORD,
    capital_odds,
    count_listings,
    foreign_words,
    frequencies,
    places_and_calendar,
)

from coatcheck.masking.lexicon.names import NameClass, letter_groups
from coatcheck.masking.lexicon.tokens import word_key

TARGET = Path(__file__).parents[1] / "src/coatcheck/masking/lexicon/name_lists"
# Natural logarithms of a spelling's share of running text.
RARE = -15.5
WORTH_LISTING = -17.3


def name_likeness(
    vocab, listings: Counter[str], english: dict[str, float], places: set[str]
) -> dict[str, float]:
    """Logistic regression on word vectors: listed, capitalised words against unlisted ones."""
    spellings = (vocab.strings[key] for key in vocab.vectors.key2row)
    titles = sorted({word.title() for word in spellings if word.isascii() and word.isalpha()})
    titles = [word for word in titles if vocab.has_vector(word)]
    vectors = np.array([vocab.get_vector(word) for word in titles])
    vectors = np.c_[vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.ones(len(titles))]
    listed = np.array([listings[word.lower()] for word in titles])
    capitalised = np.array([capital_odds(word.lower(), english) > 1 for word in titles])
    seen = np.array([max(english.get(w, UNSEEN), english.get(w.lower(), UNSEEN)) for w in titles])
    is_place = np.array([word.lower() in places for word in titles])
    is_name = (listed > 1) & capitalised & ~is_place
    used = is_name | is_place | ((listed == 0) & (seen > WORTH_LISTING))
    weights = fit(vectors[used], is_name[used])
    return dict(zip(map(str.lower, titles), sigmoid(vectors @ weights), strict=True))


def tagged_as_people(pipeline, english: dict[str, float]) -> set[str]:
    """Well-known names that no list holds: the tagger calls them people in two plain sentences."""
    words = [
        word
        for word, share in english.items()
        if share > WORTH_LISTING
        and word.isalpha()
        and word.istitle()
        and capital_odds(word.lower(), english) > 0
    ]
    for sentence in ("I like {} a lot.", "They talked about {} again."):
        tagged = pipeline.pipe(map(sentence.format, words))
        words = [
            word
            for word, doc in zip(words, tagged, strict=True)
            if [one.label_ for one in doc.ents] == ["PERSON"]
        ]
    return set(map(word_key, words))


def letter_odds(names: set[str], others: set[str]) -> Iterator[str]:
    """For each group of letters, how much likelier it is in a name than in another word."""
    in_names = Counter(group for word in names for group in letter_groups(word))
    in_others = Counter(group for word in others for group in letter_groups(word))
    scale = in_others.total() / in_names.total()
    for group, count in sorted((in_names + in_others).items()):
        if count >= 12:
            odds = math.log((in_names[group] * scale + 2) / (in_others[group] + 2))
            yield f"{group} {odds:.1f}"


def write(name: str, lines: list[str]) -> None:
    (TARGET / f"{name}.txt.gz").write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))
    print(f"{name}: {len(lines):,} lines")


def sigmoid(values: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-values))


def fit(features: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Newton's method, with a little ridge."""
    weights, ridge = np.zeros(features.shape[1]), 0.1
    for _ in range(10):
        guesses = sigmoid(features @ weights)
        curvature = (features.T * (guesses * (1 - guesses))) @ features
        slope = features.T @ (guesses - labels) + ridge * weights
        weights -= np.linalg.solve(curvature + ridge * np.eye(len(weights)), slope)
    return weights


@dataclass
class Evidence:
    word: str
    given: int
    listed: int
    likeness: float | None
    """None for a word without a vector."""
    share: float
    capital_odds: float
    is_english_word: bool
    is_foreign_word: bool
    is_place: bool
    is_tagged_person: bool

    def classify(self) -> NameClass | None:
        if self.is_place:
            return self.as_place()
        if self.resembles_names():
            return self.as_name()
        if (
            self.listed
            and self.share < RARE
            and self.capital_odds > -1
            and not self.is_foreign_word
        ):
            return NameClass.RARE
        if self.given >= (3 if self.share < -9 else 8) or (
            self.listed and self.capital_odds > 0.5 and (self.likeness or 0) > 0.05
        ):
            return NameClass.POSSIBLE
        if self.is_foreign_word or (self.share > WORTH_LISTING and self.capital_odds <= 0.5):
            return NameClass.WORD
        is_thing = self.likeness is not None and self.likeness < 0.05
        return NameClass.THING if is_thing and self.share > WORTH_LISTING else None

    def resembles_names(self) -> bool:
        """Each further list that holds a word makes up for some doubt in its vector."""
        least = (0.3, 0.15, 0.08, 0.04, 0.02)[min(self.listed, 4)]
        if self.is_tagged_person:
            least /= 10
        return (self.likeness or 0) > least and self.capital_odds > -1

    def as_place(self) -> NameClass:
        if self.given >= 2 and (self.likeness or 0) > 0.5:
            return NameClass.CAPITALISED
        is_weekday = self.word.endswith("day")
        return NameClass.POSSIBLE if self.given >= 3 and not is_weekday else NameClass.THING

    def as_name(self) -> NameClass:
        is_word_too = (self.is_foreign_word and self.given < 6) or (
            self.is_english_word and self.given < 11
        )
        if (
            not is_word_too
            and self.capital_odds > 0.7
            and (self.is_tagged_person or (self.likeness or 0) > 0.25)
        ):
            return NameClass.NAME
        if not is_word_too and self.share < RARE:
            return NameClass.RARE
        return NameClass.CAPITALISED


def main() -> None:
    dictionary = set(Path(sys.argv[1]).read_text(encoding="utf-8").split())
    given, listed = count_listings()
    english, foreign, places = frequencies("en"), foreign_words(), places_and_calendar()
    pipeline = spacy.load("en_core_web_lg", enable=["ner"])
    likeness = name_likeness(pipeline.vocab, listed, english, places)
    people = tagged_as_people(pipeline, english)
    spoken = {word for word in english if word.isascii() and word.islower()}
    lists = defaultdict(list)
    for word in sorted(filter(WORD.fullmatch, {*listed, *likeness, *spoken, *foreign, *places})):
        evidence = Evidence(
            word,
            given[word],
            listed[word],
            likeness.get(word),
            share=max(english.get(word, UNSEEN), english.get(word.title(), UNSEEN)),
            capital_odds=capital_odds(word, english),
            is_english_word=word in dictionary,
            is_foreign_word=word in foreign,
            is_place=word in places,
            is_tagged_person=word in people,
        )
        if name_class := evidence.classify():
            lists[name_class].append(word)
    for name_class, words in lists.items():
        write(name_class.name, words)
    names = {word for word in listed if word.isascii()} - set(lists[NameClass.WORD])
    others = {word for word in spoken if word.isalpha() and capital_odds(word, english) < 0}
    write("letters", list(letter_odds(names, others - set(listed))))


if __name__ == "__main__":
    main()
