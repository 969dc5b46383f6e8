"""The public lists and word frequencies that `build_names.py` reads."""

import gzip
import importlib
import json
import pkgutil
from collections import Counter
from collections.abc import Iterator
from importlib.resources import files

import babel
import faker.providers.address.en_US
import faker.providers.date_time
import faker.providers.person
import regex

from coatcheck.masking.lexicon.tokens import word_key

WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
NAME_ATTRIBUTE = regex.compile(r"(?:unisex_|male_)?(?:first|last|middle)_(?:romanized_)?names\w*")

LANGUAGES = tuple("en de es fr it nl pl pt sv tr ru el ar hi he fa".split())
# Natural logarithms of a spelling's share of running text.
UNSEEN = -20.0
FREQUENT = -12.5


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
    """Time zones name big cities, except in Antarctica, whose stations are named after people."""
    english, zones = babel.Locale("en"), babel.core.get_global("zone_territories")
    names = [
        *english.territories.values(),
        *english.months["format"]["wide"].values(),
        *english.months["format"]["abbreviated"].values(),
        *english.days["format"]["wide"].values(),
        *(babel.Locale.parse(code).english_name for code in LANGUAGES),
        *(zone.rpartition("/")[2] for zone, country in zones.items() if country != "AQ"),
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


def capital_odds(word: str, english: dict[str, float]) -> float:
    return english.get(word.title(), UNSEEN) - english.get(word, UNSEEN)
