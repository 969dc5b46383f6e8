"""One value in all its spellings. Words are read as masking reads them, by `name_key`."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Self

import phonenumbers
import regex
from anyascii import anyascii

from coatcheck.masking.detection.known_names import gaps_and_words, name_key
from coatcheck.masking.detection.normalise import normalise

# A shorter one would be spelt by chance across two words: "an na".
_LEAST_FUSED = 7
_MOST_NAME_WORDS = 4
_PHONE = re.compile(r"(\+?)[\d ().-]{7,24}")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_SPELT_OUT = re.compile("(?<=[aou])e(?=.)")
_LATIN = regex.compile(r"\p{Latin}")
_OF_AN_ADDRESS = re.compile(r"\w[._+-]?\Z")
_OF_A_DOMAIN = re.compile(r"[.-]?\w")
# A list of whole numbers may have commas too, and its items are longer than a group.
_OF_A_NUMBER = re.compile(r"(?:(?<!\d)\d{1,3}[,.]|\+\d{1,3}[ (-]{1,2})\Z")
_MORE_DIGITS = re.compile(r",\d{2,3}(?!\d)|\.(?!0+(?!\d))\d{1,3}(?!\d)")
_ESCAPED_SPACE = re.compile(r"\\+[nrt]")


def words_of(text: str) -> list[str]:
    return name_key(_ESCAPED_SPACE.sub(" ", text)).split()


def spellings_of(value: str) -> set[str]:
    """As keys: a phone number with each prefix, and a name as banks spell and order it."""
    spellings = {" ".join(words) for words in (*_respelt(value), *_turned(value))}
    if phone := _PHONE.fullmatch(normalise(value).text.strip()):
        spellings.update(_dialled("".join(words_of(value)), is_international=bool(phone[1])))
    return spellings | {key.replace(" ", "") for key in spellings if _may_fuse(key)}


def _respelt(value: str) -> list[list[str]]:
    """Müller is also Mueller, and Łukasz Lukasz."""
    spelt_out = unicodedata.normalize("NFC", value).casefold().translate(_UMLAUTS)
    forms = [words_of(each) for each in (value, spelt_out)]
    if "@" not in value and len(forms[0]) > 1:
        forms.append([_SPELT_OUT.sub("", word) for word in forms[0]])
    return [*forms, *(list(map(_plain, words)) for words in forms)]


def _turned(value: str) -> list[list[str]]:
    """With the surname first, or last."""
    return [
        [*words[cut:], *words[:cut]]
        for words in _respelt(value)
        if 1 < len(words) <= _MOST_NAME_WORDS and all(map(str.isalpha, words)) and "@" not in value
        for cut in (1, -1)
    ]


def _plain(word: str) -> str:
    return word if word.isascii() or not _LATIN.match(word) else anyascii(word).lower()


def _dialled(digits: str, *, is_international: bool) -> Iterator[str]:
    """A number with no country's code may have that of any country in which it is valid."""
    whole = [digits.removeprefix("00")]
    if not is_international:
        whole += [f"{code}{digits}" for code in phonenumbers.supported_calling_codes()]
    for each in whole:
        try:
            number = phonenumbers.parse(f"+{each}")
        except phonenumbers.NumberParseException:
            continue
        national, code = phonenumbers.national_significant_number(number), number.country_code
        is_phone = is_international or phonenumbers.is_valid_number(number)
        # Without a plus, a short number's first digits are no country's code.
        is_cut = each is whole[0] and not is_international and len(national) < 9
        if is_phone and not is_cut and len(national) >= _LEAST_FUSED:
            region = phonenumbers.region_code_for_country_code(number.country_code or 0)
            trunk = phonenumbers.ndd_prefix_for_region(region, True) or ""
            prefixes = ("", trunk, code, f"00{code}", f"{code}{trunk}")
            yield from (f"{prefix}{national}" for prefix in prefixes)


def _may_fuse(key: str) -> bool:
    return len(key.replace(" ", "")) >= _LEAST_FUSED


@dataclass(frozen=True, slots=True)
class Identity:
    """Finds a value, and holds only keyed hashes of it, so that it can outlast the value."""

    lengths: frozenset[int] = frozenset()
    """Of its spellings, without their spaces."""
    hashes: frozenset[bytes] = frozenset()
    is_email: bool = False

    @classmethod
    def of(cls, value: str, secret: bytes) -> Self:
        own = _stops(gaps_and_words(value)[1:-1])
        spellings = [(stops, key.split()) for key in spellings_of(value) for stops in ("", own)]
        spellings += [(",", words) for words in _turned(value)]
        lengths = frozenset(sum(map(len, words)) for _, words in spellings)
        hashes = frozenset(_hashed(stops, words, secret) for stops, words in spellings)
        return cls(lengths, hashes, is_email="@" in value)

    def is_in(self, text: str, secret: bytes) -> bool:
        """Whole words only, however they are spaced."""
        parts = gaps_and_words(_ESCAPED_SPACE.sub(" ", text))
        words = list(map(_plain, parts[1::2]))
        places = {end: at for at, end in enumerate(accumulate(map(len, words), initial=0))}
        spans = (
            (first, places[start + length])
            for length in self.lengths
            for start, first in places.items()
            if start + length in places
        )
        return any(
            _hashed(_stops(parts[2 * first + 1 : 2 * end]), words[first:end], secret) in self.hashes
            and not self._is_part_of_more(parts, 2 * first + 1, 2 * end - 1)
            for first, end in spans
        )

    def _is_part_of_more(self, parts: Sequence[str], first: int, last: int) -> bool:
        """`500` is not in `1,500`, `lee@` not in `ann.lee@`, nor a phone in another country's."""
        before, after = (
            "".join(parts[max(first - 3, 0) : first]),
            "".join(parts[last + 1 : last + 4]),
        )
        if self.is_email:
            return bool(_OF_AN_ADDRESS.search(before) or _OF_A_DOMAIN.match(after))
        return (parts[first].isdigit() and bool(_OF_A_NUMBER.search(before))) or (
            parts[last].isdigit() and bool(_MORE_DIGITS.match(after))
        )


def _stops(parts: Sequence[str]) -> str:
    """The punctuation that parts two values, among a run of words and the gaps between them."""
    pairs = list(zip(parts[::2], parts[1::2], strict=False))
    has_comma = any("," in gap for _, gap in pairs)
    has_full_stop = any(". " in gap and len(word) > 2 and word.isalpha() for word, gap in pairs)
    return "," * has_comma + "." * has_full_stop


def _hashed(stops: str, words: Sequence[str], secret: bytes) -> bytes:
    fused = "".join(words)
    spelt = stops + (fused if len(fused) >= _LEAST_FUSED else " ".join(words))
    return hashlib.blake2s(spelt.encode(errors="replace"), key=secret, digest_size=12).digest()
