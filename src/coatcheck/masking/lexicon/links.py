"""The hosts and words that tell a public link from a private one."""

from importlib.resources import files
from typing import Final

from coatcheck.masking.lexicon.language import read_sections

_SOURCE: Final = files("coatcheck.masking.lexicon") / "words" / "links.txt"
_SECTIONS: Final = read_sections(_SOURCE.read_text(encoding="utf-8"))

PUBLISHERS: Final = _SECTIONS["publishers"]
FORGES: Final = _SECTIONS["forges"]
SHORTENERS: Final = _SECTIONS["shorteners"]
PERSONAL_SITES: Final = _SECTIONS["personal"]
PRIVATE_HOST_WORDS: Final = _SECTIONS["private_hosts"]
PUBLIC_SUBDOMAINS: Final = _SECTIONS["public_subdomains"]
RECORD_WORDS: Final = _SECTIONS["records"]
DISPLAY_KEYS: Final = _SECTIONS["display_keys"]
