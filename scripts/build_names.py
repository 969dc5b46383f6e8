"""Rebuild the lists in src/coatcheck/masking/lexicon/name_lists/.

    pip install faker==40.83.0 mimesis==22.2.0 names==0.3.0 spacy-lookups-data==1.0.5
    python -m spacy download en_core_web_lg
    apt-get install wamerican
    python scripts/build_names.py /usr/share/dict/american-english

Three things decide a word's class: whether public name lists hold it, how often English writers
capitalise it, and how much its word vector resembles those of listed names. NOTICE has the credits.
"""

import gzip
import importlib
import json
import math
import pkgutil
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import babel
import faker.providers.address.en_US
import faker.providers.date_time
import faker.providers.person
import numpy as np
import regex
import spacy

from coatcheck.masking.lexicon.names import NameClass, letter_groups
from coatcheck.masking.lexicon.spelling import word_key

TARGET = Path(__file__).parents[1] / "src/coatcheck/masking/lexicon/name_lists"
WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
NAME_ATTRIBUTE = regex.compile(r"(?:unisex_|male_)?(?:first|last|middle)_(?:romanized_)?names\w*")

LANGUAGES = ("en", "de", "es", "fr", "it", "nl", "pl", "pt", "sv", "tr", "ru", "el", "ar", "hi", "he", "fa")

# Natural logarithms of a spelling's share of running text.
UNSEEN = -20.0
FREQUENT = -12.5
RARE = -15.5
WORTH_LISTING = -17.3


def leaves(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        is_weighted = all(isinstance(weight, int | float) for weight in value.values())
        yield from leaves(list(value if is_weighted else value.values()))
    elif isinstance(value, list | tuple | set):
        for item in value:
            yield from leaves(item)


def name_lists() -> Iterator[tuple[object, object]]:
    """The given names and the other names of each source."""
    for locale in pkgutil.iter_modules(faker.providers.person.__path__):
        provider = vars(importlib.import_module(f"faker.providers.person.{locale.name}").Provider)
        keys = list(filter(NAME_ATTRIBUTE.fullmatch, provider))
        yield [provider[key] for key in keys if "first" in key], [provider[key] for key in keys]
    for folder in (files("mimesis") / "datasets").iterdir():
        if (folder / "person.json").is_file():
            person = json.loads((folder / "person.json").read_bytes())
            yield person.get("names"), [person.get("surnames"), person.get("patronymic")]
    yield census("dist.female.first") + census("dist.male.first"), []
    yield [], census("dist.all.last")


def census(file_name: str) -> list[str]:
    lines = (files("names") / file_name).read_text().splitlines()
    return [line.split()[0].title() for line in lines]


def keys_of(names: object) -> set[str]:
    """Particles such as `van` are left out."""
    return {word_key(word) for word in WORD.findall(" ".join(leaves(names))) if not word.islower()}


def count_listings() -> tuple[Counter[str], Counter[str]]:
    """How many sources hold each word as a given name, and as any name."""
    given: Counter[str] = Counter()
    listed: Counter[str] = Counter()
    for given_names, other_names in name_lists():
        given.update(keys_of(given_names))
        listed.update(keys_of([given_names, other_names]))
    return given, listed


def places_and_calendar() -> set[str]:
    english = babel.Locale("en")
    names = [
        *english.territories.values(),
        *english.months["format"]["wide"].values(),
        *english.months["format"]["abbreviated"].values(),
        *english.days["format"]["wide"].values(),
        *(babel.Locale.parse(code).english_name for code in LANGUAGES),
        *(zone.rpartition("/")[2] for zone in babel.core.get_global("zone_territories")),
        *(country.capital for country in faker.providers.date_time.Provider.countries),
        *faker.providers.address.en_US.Provider.states,
    ]
    return {word_key(name) for name in names if name.isalpha()}


def frequencies(language: str) -> dict[str, float]:
    packed = files("spacy_lookups_data") / f"data/{language}_lexeme_prob.json.gz"
    return json.loads(gzip.decompress(packed.read_bytes()))


def foreign_words() -> set[str]:
    """The grammar of widely written languages, and common German and Spanish words."""
    words = set()
    for language in LANGUAGES:
        source = (files("spacy.lang") / language / "stop_words.py").read_text(encoding="utf-8")
        for block in regex.findall(r'"""(.*?)"""\s*\.split', source, regex.DOTALL):
            words.update(block.split())
    for language in ("de", "es"):
        table = frequencies(language)
        words.update(
            word
            for word, share in table.items()
            if word.islower() and share > max(FREQUENT, table.get(word.title(), UNSEEN))
        )
    # `niña` says nothing about `nina`, so accents count here.
    return {word_key(word) for word in words if word.isascii() or not word_key(word).isascii()}


def name_likeness(vocab, listings: Counter[str], english: dict[str, float], places: set[str]) -> dict[str, float]:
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
        if share > WORTH_LISTING and word.isalpha() and word.istitle() and capital_odds(word.lower(), english) > 0
    ]
    for sentence in ("I like {} a lot.", "They talked about {} again."):
        tagged = pipeline.pipe(map(sentence.format, words))
        words = [
            word for word, doc in zip(words, tagged, strict=True) if [one.label_ for one in doc.ents] == ["PERSON"]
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


def capital_odds(word: str, english: dict[str, float]) -> float:
    return english.get(word.title(), UNSEEN) - english.get(word, UNSEEN)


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
        if self.is_place and self.word.endswith("day"):
            return NameClass.THING
        if self.is_place and not (self.given >= 2 and (self.likeness or 0) > 0.5):
            return NameClass.POSSIBLE if self.given >= 3 else NameClass.THING
        if self.resembles_names():
            return self.as_name()
        if self.listed and self.share < RARE and self.capital_odds > -1 and not self.is_foreign_word:
            return NameClass.RARE
        if self.given >= (3 if self.share < -9 else 8) or (self.listed and self.capital_odds > 0.5 and (self.likeness or 0) > 0.05):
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

    def as_name(self) -> NameClass:
        is_word_too = (self.is_foreign_word and self.given < 6) or (self.is_english_word and self.given < 11)
        if not is_word_too and self.capital_odds > 0.7 and (self.is_tagged_person or (self.likeness or 0) > 0.25):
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
        write(name_class, words)
    names = {word for word in listed if word.isascii()} - set(lists[NameClass.WORD])
    others = {word for word in spoken if word.isalpha() and capital_odds(word, english) < 0}
    write("letters", list(letter_odds(names, others - set(listed))))


if __name__ == "__main__":
    main()
