"""One value in all its spellings. Words are read as masking reads them, by `name_key`."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Self

import phonenumbers

from coatcheck.masking.detection.known_names import name_key
from coatcheck.masking.detection.normalise import normalise

# A shorter one would be spelt by chance across two words: "an na".
_LEAST_FUSED = 7
_MOST_NAME_WORDS = 4
_PHONE = re.compile(r"(\+?)[\d ().-]{7,24}")
_ESCAPED_SPACE = re.compile(r"\\+[nrt]")


def words_of(text: str) -> list[str]:
    return name_key(_ESCAPED_SPACE.sub(" ", text)).split()


def spellings_of(value: str) -> set[str]:
    """As keys: a phone number with each prefix, and a name with the surname first or last."""
    words = words_of(value)
    spellings = {" ".join(words)}
    if phone := _PHONE.fullmatch(normalise(value).text.strip()):
        spellings.update(_dialled("".join(words), is_international=bool(phone[1])))
    elif len(words) <= _MOST_NAME_WORDS and all(map(str.isalpha, words)):
        spellings.update(" ".join([*words[cut:], *words[:cut]]) for cut in (1, -1))
    return spellings | {key.replace(" ", "") for key in spellings if _may_fuse(key)}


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

    @classmethod
    def of(cls, value: str, secret: bytes) -> Self:
        spellings = [key.split() for key in spellings_of(value)]
        lengths = frozenset(sum(map(len, words)) for words in spellings)
        return cls(lengths, frozenset(_hashed(words, secret) for words in spellings))

    def is_among(self, words: Sequence[str], secret: bytes) -> bool:
        """Whole words only, however they are spaced."""
        places = {end: at for at, end in enumerate(accumulate(map(len, words), initial=0))}
        return any(
            _hashed(words[first : places[start + length]], secret) in self.hashes
            for length in self.lengths
            for start, first in places.items()
            if start + length in places
        )


def _hashed(words: Sequence[str], secret: bytes) -> bytes:
    fused = "".join(words)
    spelt = fused if len(fused) >= _LEAST_FUSED else " ".join(words)
    return hashlib.blake2s(spelt.encode(errors="replace"), key=secret, digest_size=12).digest()
