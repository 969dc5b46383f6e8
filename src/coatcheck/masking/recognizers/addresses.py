"""Street addresses, from the house number to the country."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import regex

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.detection.words import Word
from coatcheck.masking.lexicon.names import NameClass, class_of, is_grammar, is_software
from coatcheck.masking.lexicon.tokens import word_key, word_set
from coatcheck.masking.lexicon.vocabulary import Tier
from coatcheck.masking.recognizers.base import Recognizer
from coatcheck.masking.values import Finding

# The word for a street follows its name in English: 12 Mill Road.
ENGLISH_TYPES = word_set(
    "street st str road rd avenue ave boulevard blvd lane ln highway hwy parkway pkwy terrace marg"
)
# These are ordinary words too, so they count only with a capital.
DOUBTFUL_ENGLISH_TYPES = word_set(
    """
    drive dr court ct place pl way close crescent square sq circle loop alley row walk grove gardens
    mews yard rise green view wharf end parade plaza quay trail
    heights hill park pike broadway nagar colony cross layout
    """
)
# Calle Mayor 12, or 12 rue Pasteur.
LEADING_TYPES = word_set(
    """
    rue avenue av ave avda avenida boulevard bd chemin impasse allée quai place route calle carrer
    carrera camino paseo plaza rua travessa praça alameda estrada rodovia viale piazza piazzale
    corso vicolo strada via largo ul ulica aleja jalan jl улица ул проспект пр переулок пер шоссе
    вул οδός λεωφόρος λεωφ شارع
    """
)
# Lindenstraße 12, or Berliner Straße 12.
JOINED_TYPES = word_set(
    """
    straße str weg gasse platz allee damm straat laan baan gracht plein kade gata gatan vägen väg
    gränd vej gade vei veien vegen katu tie kuja vegur braut stræti
    """
)
TRAILING_TYPES = JOINED_TYPES | word_set(
    "ring utca u út útja tér körút krt rkp ulice cesta sokak sok caddesi cad iela tänav tee улица"
)
UNITS = word_set(
    "apt apto piso apartment suite ste flat unit floor fl room plot door block sector кв д дом"
)
ADDRESS_WORDS = ENGLISH_TYPES | DOUBTFUL_ENGLISH_TYPES | LEADING_TYPES | TRAILING_TYPES | UNITS

_ORDINAL = r"\d{1,3}(?:st|nd|rd|th)\b"
_PARTICLE = r"(?:de|del|della|dei|di|da|do|dos|das|du|des|la|las|le|los|van|der|am|an)"
_CAPITALISED = rf"(?:[\p{{Lu}}\p{{Arabic}}][\p{{L}}\p{{M}}'-]{{0,30}}|{_ORDINAL})"

EDGE = r"(?<![\w$€£₹'])(?<!\d[.,:/-])(?<!\b[Aa]\ (?=\d))"
NUMBER = r"\d{1,5}(?:\ ?bis|[A-Za-z])?(?:[-/]\d{1,4}[A-Za-z]?){0,2}(?![\w%]|[.,:]\d)"
WORD = rf"(?:\p{{L}}[\p{{L}}\p{{M}}'-]{{0,30}}|{_ORDINAL})"
PARTICLES = rf"(?:{_PARTICLE}\ ){{0,2}}(?:[dl]')?"
NAME = rf"{_CAPITALISED}(?:(?:(?<=\b\w\w?)\.)?\ {PARTICLES}{_CAPITALISED}){{0,3}}"
# Those of Britain and Canada look like nothing else.
LETTERED_POSTCODE = r"[A-Z]{1,2}\d[A-Z\d]?\ \d[ABD-HJLNP-UW-Z]{2}|[A-Z]\d[A-Z]\ \d[A-Z]\d"
POSTCODE = (
    rf"(?:(?i:{LETTERED_POSTCODE})|\d{{5}}-\d{{3,4}}|\d{{4}}-\d{{3}}|\d\d-\d{{3}}"
    r"|\d{3}\ \d{2,3}|\d{4,6})(?![\w%]|[.,:/-]\d)"
)
# Between the parts of an address, which may be set on several lines of a quoted email.
SEPARATOR = r"(?:[ ,]|(?:\r?\n|\\n)[>* ]{0,8}|(?<=\b\w{1,4}|\d)\.(?=[ ,\n])|(?<=\ )[-–](?=\ ))"


_NUMBERS_BEFORE = regex.compile(
    rf"(?r){EDGE}(?:(?:(?i:flat|unit|no)\.?\ |\#)?{NUMBER},?\ ){{1,2}}|{EDGE}(?i:flat|unit)\ "
)
_PART = regex.compile(
    rf"""
    (?P<separator>{SEPARATOR}{{1,12}}+) (?P<bracket>\()?
    (?: (?P<postcode>{POSTCODE}) | \#?{NUMBER}
      | (?P<word>(?>{WORD})) (?![\w@]|\W?:)  # not the label of what comes next
    ) (?(bracket)\)?)
    """,
    regex.VERBOSE,
)
_END_OF_PHRASE = regex.compile(r"\ ?(?:[,.;!?)\"'\r\n]|\\n|$)")
_MOST_PARTS = 18


class _Part(NamedTuple):
    end: int
    is_postcode: bool
    is_plain_word: bool
    is_doubtful: bool
    """It belongs to the address only if a postcode follows."""
    may_follow_postcode: bool


def start_of_address(text: str, street_start: int) -> int:
    before = _NUMBERS_BEFORE.match(text, 0, street_start)
    return before.start() if before else street_start


def end_of_address(text: str, street_end: int) -> tuple[int, bool]:
    """Past a flat, a town, a postcode and a country; and whether there was a postcode."""
    end, is_doubtful, has_postcode = street_end, False, False
    for part in _parts(text, street_end):
        if has_postcode and not part.may_follow_postcode:
            break
        has_postcode |= part.is_postcode
        is_doubtful = (is_doubtful or part.is_doubtful) and not part.is_postcode
        if not is_doubtful and (not part.is_plain_word or _END_OF_PHRASE.match(text, part.end)):
            end = part.end
    return end, has_postcode


def _parts(text: str, position: int) -> Iterator[_Part]:
    previous_key = ""
    for _ in range(_MOST_PARTS):
        if not (match := _PART.match(text, position)):
            return
        word, separator = match["word"] or "", match["separator"]
        key = word_key(word)
        is_state = len(word) == 2 and word.isupper()
        if is_grammar(key) and not is_state:
            return
        is_plain = class_of(key) is NameClass.WORD and key not in ADDRESS_WORDS and not is_state
        is_new_line = "n" in separator or "\n" in separator
        if (
            "." in separator
            and (is_plain or class_of(key) is NameClass.THING)
            and "\n" not in separator
        ):
            return  # A new sentence.
        yield _Part(
            match.end(),
            is_postcode=bool(match["postcode"]) and previous_key not in UNITS,
            is_plain_word=is_plain,
            is_doubtful=is_plain and word.islower(),
            may_follow_postcode=class_of(key) is NameClass.THING
            or not (is_new_line or word.islower()),
        )
        position, previous_key = match.end(), key


# The part of an address that gives it away. Each rule starts from one word and looks around it.
Span = tuple[int, int]


def _before(pattern: str) -> regex.Pattern[str]:
    """A pattern that is matched backwards from the end of what it is given."""
    return regex.compile(f"(?r){EDGE}(?:{pattern})")


_NUMBER_BEFORE = _before(rf"{NUMBER},?\ ")
_NUMBER_AND_WORDS_BEFORE = _before(rf"{NUMBER},?\ (?P<name>(?:{WORD}\.?\ ){{1,4}}?)")
_NUMBER_AND_NAME_BEFORE = _before(rf"{NUMBER},?\ (?P<name>{NAME}\ )?")
_NAME_BEFORE = _before(rf"(?P<name>{NAME}(?:\ {WORD})?)\ ")
_STREET_BEFORE_UNIT = _before(
    rf"(?P<name>{NUMBER}(?:\ {WORD}\.?){{1,5}}?(?:\ {NUMBER})?|{NAME}\ {NUMBER}){SEPARATOR}{{1,6}}"
)
_NUMBER_AFTER = regex.compile(rf"\.?,?\ ?(?i:(?:n[º°o]|д)[.:]?\ ?|\#)?(?<!\w){NUMBER}")
_NAME_AFTER = regex.compile(rf"(?:\.\ ?|\ ){PARTICLES}{NAME}")
_WORD_AFTER = regex.compile(rf"(?:\.\ ?|\ ){PARTICLES}{WORD}")
_BOX = _before(
    r"(?i)(?:p\.?\ ?o\.?\ ?|post\ office\ |(?:psc|unit)\ \d{1,4},?\ )box"
    r"|postfach|postbus|apartado|caixa\ postal"
)
_UNIT = regex.compile(
    rf"""
      (?i: apt | apartment | suite | (?:flat|plot|house|door|h\.?)\ ?no ) [.:]?\ ?\#? {NUMBER}
    | Flat\ {NUMBER}(?=,)
    """,
    regex.VERBOSE,
)
_AFTER_CUE = regex.compile(
    rf"""
    (?i: (?<!(?:ip|mac|mail|web|wallet|memory)[ _]) address(?:es)? (?:\ is|\ to|\W{{0,2}}:)
       | (?:street|dirección|adresse|endereço|адрес) \W{{0,2}}:
       | (?:live[sd]?|living|resides|located)\ (?:at|on) | (?:moved|ship|deliver)(?:\ it)?\ to )
    [\s"']{{1,8}} \K (?: (?:{NUMBER},?\ ){{1,2}}{NAME}(?:\ {NUMBER})? | {NAME},?\ {NUMBER} )
    | corner\ of\ (?:{NUMBER}\ )?{NAME}(?:\ {WORD})?(?:\ {NUMBER})?\.?
      \ and\ (?:{NUMBER}\ )?{NAME}
    """,
    regex.VERBOSE,
)
_ENGLISH_TOO = ("via", "place", "route", "avenue", "plaza")
_ENDINGS = tuple(JOINED_TYPES)
_SHORTEST_JOINED = 7


def street_words(words: list[Word]) -> list[Word]:
    """The few from which a rule starts."""
    return [
        word
        for word in words
        if (key := word.key) in _RULES or (len(key) >= _SHORTEST_JOINED and key.endswith(_ENDINGS))
    ]


def street_at(text: str, word: Word) -> Span | None:
    for rule in _RULES.get(word.key, ()):
        if span := rule(text, word):
            return span
    return _joined_type(text, word) if word.key.endswith(_ENDINGS) else None


def _english_type(text: str, word: Word) -> Span | None:
    before = _NUMBER_AND_WORDS_BEFORE.match(text, 0, word.start)
    return (before.start(), word.end) if before and _is_a_name(before["name"]) else None


def _doubtful_english_type(text: str, word: Word) -> Span | None:
    before = _NUMBER_AND_NAME_BEFORE.match(text, 0, word.start) if word.is_loud else None
    if before and (_is_a_name(before["name"]) if before["name"] else word.key == "broadway"):
        return before.start(), word.end
    return None


def _leading_type(text: str, word: Word) -> Span | None:
    is_english_too = word.key in _ENGLISH_TOO
    if is_english_too and not word.text.istitle() and word.key != "avenue":
        return None
    name = _NAME_AFTER.match(text, word.end)
    name = name or (None if is_english_too else _WORD_AFTER.match(text, word.end))
    if not name or not _is_a_name(name[0]):
        return None
    before, after = _NUMBER_BEFORE.match(text, 0, word.start), _NUMBER_AFTER.match(text, name.end())
    if not (before or after):
        return None
    return before.start() if before else word.start, (after or name).end()


def _trailing_type(text: str, word: Word) -> Span | None:
    after = _NUMBER_AFTER.match(text, word.end)
    if not after or (len(word.key) == 1 and not after[0].startswith(".")):
        return None
    before = _NAME_BEFORE.match(text, 0, word.start)
    return (before.start(), after.end()) if before and _is_a_name(before["name"]) else None


def _joined_type(text: str, word: Word) -> Span | None:
    after = _NUMBER_AFTER.match(text, word.end)
    if after and len(word.key) >= _SHORTEST_JOINED and class_of(word.key) in (None, NameClass.RARE):
        return word.start, after.end()
    return None


def _box(text: str, word: Word) -> Span | None:
    box, after = _BOX.match(text, 0, word.end), _NUMBER_AFTER.match(text, word.end)
    return (box.start(), after.end()) if box and after else None


def _unit(text: str, word: Word) -> Span | None:
    """A flat's number shows that what precedes it is a street, in whatever language."""
    if not (unit := _UNIT.match(text, word.start)):
        return None
    street = _STREET_BEFORE_UNIT.match(text, 0, word.start)
    if street and _is_a_name(street["name"]):
        return street.start(), unit.end()
    return unit.span() if word.key != "suite" or word.is_loud else None


def _cue(text: str, word: Word) -> Span | None:
    after = _AFTER_CUE.match(text, word.start)
    return after.span() if after else None


def _is_a_name(words: str) -> bool:
    """Not `2 days on the road`."""
    return not any(len(key) > 1 and is_grammar(key) for key in word_key(words).split())


_RULES: dict[str, list[Callable[[str, Word], Span | None]]] = {}
for _keys, _rule in (
    (ENGLISH_TYPES, _english_type),
    (DOUBTFUL_ENGLISH_TYPES, _doubtful_english_type),
    (LEADING_TYPES, _leading_type),
    (TRAILING_TYPES, _trailing_type),
    (word_set("box postfach postbus apartado postal"), _box),
    (word_set("apt apartment suite flat plot house door h"), _unit),
    (word_set("address addresses street dirección adresse endereço адрес corner"), _cue),
    (word_set("live lives lived living resides located moved ship deliver"), _cue),
):
    for _key in _keys:
        _RULES.setdefault(_key, []).append(_rule)


_POSTCODE = re.compile(
    rf"""
    \b (?: {LETTERED_POSTCODE} | (?P<state>(?<=,\ )[A-Z]{{2}}\ \d{{5}}(?:-\d{{4}})?)
         | (?:US[A-Z]{{1,3}}\ \w{{1,20}}\s)? [ADF]PO,?\ A[AEP]\ \d{{5}}  # military mail
    ) \b
    """,
    re.VERBOSE,
)
# Each of those has this in it, and it is far quicker to look for.
_PART_OF_POSTCODE = re.compile(r" \d(?:[A-Z]|(?<=[,O] [A-Z]{2} \d))")
_TOWN_BEFORE = regex.compile(rf"(?r){EDGE}(?:{NUMBER}\ {NAME},\ {NAME},?|{NAME},)\ ")
_ADDRESSEE_BEFORE = regex.compile(rf"(?r){EDGE}{NAME}")
# Normalising leaves the digits that are newer than Python, all of them beyond U+FFFF.
_SPACE_BEFORE_NUMBER = re.compile(r" [\d\U00010000-\U0010ffff]")
_NUMBER_ENDING_A_LINE = regex.compile(rf"\ {NUMBER}(?=\.?(?:,|\r?\n|\\n))")
_EAST_ASIAN_STREET = re.compile("[路街道巷町区市]")
_EAST_ASIAN = regex.compile(
    rf"\p{{Han}}{{2,16}}(?<={_EAST_ASIAN_STREET.pattern}\p{{Han}}{{0,4}})"
    r"\d{1,4}(?:号|號|丁目|番地|-\d)[\d号室楼栋番-]{0,12}"
)


class AddressRecognizer(Recognizer):
    kinds = ("address",)

    def find(self, scan: Scan) -> Iterator[Finding]:
        text = scan.free_text()
        reached = 0
        for start, end, rule in sorted([*_streets(scan, text), *_postcodes(text)]):
            if end > reached:
                reached, _ = end_of_address(text, end)
                yield Finding(start_of_address(text, start), reached, "address", f"address.{rule}")


def _streets(scan: Scan, text: str) -> Iterator[tuple[int, int, str]]:
    taken = set()
    for word in street_words(scan.words):
        # The whole text is read here, since the `5th` of `5th Avenue` has been taken for a date.
        span = street_at(scan.text, word) if text[word.start] != "\0" else None
        if span and "\0" not in (text[span[0]], text[span[1] - 1]):
            taken.add(word.start)
            yield *span, "street"
    for space in _SPACE_BEFORE_NUMBER.finditer(text):
        for word in scan.words_before(space.start(), 1):
            is_open = word.end == space.start() and word.start not in taken
            if is_open and (span := _name_above_postcode(text, word)):
                yield *span, "layout"
    if not text.isascii() and _EAST_ASIAN_STREET.search(text):
        for match in _EAST_ASIAN.finditer(text):
            yield *match.span(), "street"


def _name_above_postcode(text: str, word: Word) -> tuple[int, int] | None:
    """Many countries have no word for a street: `Kaevu 9, 10115 Tartu`."""
    if not word.is_loud or word.tier >= Tier.CORE or text[word.start] == "\0":
        return None
    number = _NUMBER_ENDING_A_LINE.match(text, word.end)
    if not number or class_of(word.key) in (NameClass.WORD, NameClass.THING):
        return None
    end, has_postcode = end_of_address(text, number.end())
    has_town = any(map(str.isalpha, text[number.end() : end]))
    name = _ADDRESSEE_BEFORE.match(text, 0, word.end)
    if name and has_postcode and has_town and not is_software(word.key):
        return name.start(), number.end()
    return None


def _postcodes(text: str) -> Iterator[tuple[int, int, str]]:
    for match in _POSTCODE.finditer(text) if _PART_OF_POSTCODE.search(text) else ():
        town = _TOWN_BEFORE.match(text, 0, match.start())
        if town or not match["state"]:
            yield (town or match).start(), match.end(), "postcode"
