"""Finds the legacy code page of text that is not Unicode."""

import re
from collections import Counter

from charset_normalizer import from_bytes

# A general detector has too little to go on in a few accented letters, and turns "£" into "Ł".
# So a Latin code page is judged by whether it spells one language. The first wins a tie.
_WESTERN = ("àâçéèêëîïôùûœ", "äöüßé", "áéíóúñü", "áàâãçéêíóôõú", "àèéìòù", "åäöæøé")
_CENTRAL = ("ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áéíóöőúüű", "ăâîşţ", "čćđšž")
_ALPHABETS = {
    "cp1252": _WESTERN,
    "cp1250": _CENTRAL,
    "cp1254": ("çğıİöşü",),
    "mac_roman": _WESTERN,
    "cp850": _WESTERN,
}
_SIGNS = "€£¥¢°ºª§©®™«»‘’“”–—…•·×¿¡\xa0"
_OTHER_SCRIPTS = [
    *("cp1251", "koi8_r", "cp1253", "cp1255", "cp1256", "cp874"),
    *("cp932", "gb18030", "cp949", "cp950"),
]
_HIGH_BYTES = re.compile(rb"[\x80-\xff]+")
_WHOLE_WORD = 3
# Neither a sign nor a capital with an accent belongs between two small letters.
_INSIDE_WORD = re.compile(r"(?<=[a-z])[^\x00-\x7f’–—…\xa0](?=[a-z])")


def guess_code_page(sample: bytes) -> str:
    runs = [len(run) for run in _HIGH_BYTES.findall(sample)]
    in_whole_words = sum(length for length in runs if length >= _WHOLE_WORD)
    if in_whole_words * 2 > sum(runs):
        best = from_bytes(sample, cp_isolation=_OTHER_SCRIPTS).best()
        if best is not None:
            return best.encoding
    return max(_ALPHABETS, key=lambda code_page: _fit(sample, code_page))


def _fit(sample: bytes, code_page: str) -> int:
    text = sample.decode(code_page, "replace")
    misplaced = sum(not character.islower() for character in _INSIDE_WORD.findall(text))
    foreign = Counter(character for character in text if not character.isascii())
    spelled = max(
        sum(foreign[character] for character in {*letters, *letters.upper(), *_SIGNS})
        for letters in _ALPHABETS[code_page]
    )
    return spelled - misplaced
