"""Links, masked whole: a receipt's path is as private as the receipt."""

import re
from collections.abc import Iterable, Iterator
from importlib.resources import files
from typing import Final

from coatcheck.masking.detection.index import CUES, SHAPES, matches_at
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.lexicon.forms import is_ordinary
from coatcheck.masking.lexicon.names import NameClass, class_of, is_software
from coatcheck.masking.lexicon.vocabulary import Tag, read_sections
from coatcheck.masking.recognizers.base import Recognizer, leading_up_to
from coatcheck.masking.values import Finding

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


# Whether a link is plainly public. One that is in any doubt is not.
_LONGEST: Final = 300
# Credentials, ports, numeric hosts and escapes do not fit this.
_PLAIN_LINK = re.compile(
    r"""
    (?: https?:// )? (?P<host> (?:[a-z\d-]++\.)+ [a-z]{2,} )
    (?P<path> / [\w/.()+,:-]* )? (?: \? (?P<query> [\w=&.-]* ) )? (?: \# (?P<anchor> [\w.-]* ) )?
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
# Addresses that name nobody, and that code stops making sense without.
_THIS_MACHINE = re.compile(r"https?://(?:localhost|127\.0\.0\.1)(?::\d+)?(?:/[\w/.#-]*)?")
_LIKE_A_SHORTENER = re.compile(r"[a-z]{1,4}\.(?:ly|gd|gl)")
_COUNTRY_DOMAIN = re.compile(r"\.(?:com?|org|net|gov|ac|edu)\.[a-z]{2}\Z")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_PIECE = re.compile(r"[A-Za-z\d]+")
# A word, perhaps with a version (oauth2, v3, useEffect), a small number or a year.
_READABLE = re.compile(
    r"(?: [a-z]+ | [A-Z]{1,6} | (?:[a-z]{2,})? (?:[A-Z][a-z]{2,})+ ) \d? | v?\d\d? | (?:19|20)\d\d",
    re.VERBOSE,
)
_HEADLINE = re.compile(r"/(?:[a-z\d]+-){3,}[a-z]+(?:-\d+)?(?:\.html?|/)?\Z")
_SETTING = re.compile(r"[A-Za-z_.-]{0,24}|[\d.]{1,4}")
_SHORTEST_NAME: Final = 3


def is_public(link: str, *, is_about_a_record: bool) -> bool:
    """`is_about_a_record`: the words around the link speak of a receipt, an account or the like."""
    if _THIS_MACHINE.fullmatch(link):
        return True
    parts = _PLAIN_LINK.fullmatch(link) if len(link) <= _LONGEST else None
    if parts is None:
        return False
    host, path = parts["host"].lower().removeprefix("www."), (parts["path"] or "").rstrip("/")
    if "." not in host or not _only_displays(host, parts["query"] or ""):
        return False
    if host in SHORTENERS or _LIKE_A_SHORTENER.fullmatch(host):
        return not is_about_a_record and path.count("/") <= 1 and not _holds_a_word_name(path)
    if _is_within(host, PERSONAL_SITES):
        return host in PERSONAL_SITES and not path
    page = f"{path}/{parts['anchor']}" if parts["anchor"] else path
    if _is_within(host, PUBLISHERS):
        return not (_is_profile(host, path) or _holds_a_name(page))
    return _is_public_host(host) and _is_public_page(page) and not (is_about_a_record and path)


def _is_within(host: str, sites: frozenset[str]) -> bool:
    labels = host.split(".")
    return any(".".join(labels[start:]) in sites for start in range(len(labels)))


def _only_displays(host: str, query: str) -> bool:
    pairs = (pair.partition("=") for pair in query.split("&") if pair)
    return all(
        (key in DISPLAY_KEYS and _SETTING.fullmatch(value) and not _holds_a_name(value))
        or (host == "youtube.com" and key in ("v", "t"))
        for key, _, value in pairs
    )


def _is_profile(host: str, path: str) -> bool:
    """On a site that publishes, the page of one reader or author."""
    first, _, rest = path.lower().removeprefix("/").partition("/")
    is_owner_alone = host in FORGES and bool(first) and not rest
    return is_owner_alone or first.partition("-")[0] in RECORD_WORDS


def _is_public_host(host: str) -> bool:
    """An unusual subdomain may be a tenant, or a machine inside a company."""
    *subdomains, site, ending = _COUNTRY_DOMAIN.sub(".com", host).split(".")
    return (
        ending not in PRIVATE_HOST_WORDS
        and PRIVATE_HOST_WORDS.isdisjoint(site.split("-"))
        and PUBLIC_SUBDOMAINS.issuperset(subdomains)
        and not _holds_a_name(site)
    )


def _is_public_page(page: str) -> bool:
    if _holds_a_name(page):
        return False
    *folders, _ = page.lower().split("/")
    if not RECORD_WORDS.isdisjoint(_PIECE.findall(" ".join(folders))):
        return False
    pieces = _PIECE.findall(page)
    if not RECORD_WORDS.isdisjoint(map(str.lower, pieces)):
        return all(piece.isalpha() and is_ordinary(piece) for piece in pieces)
    # An article's number follows its headline.
    return all(map(_is_readable, _PIECE.findall(_HEADLINE.sub("", page))))


def _is_readable(piece: str) -> bool:
    """Letters that spell nothing may be a token, unless they are few."""
    words = _WORD.findall(piece)
    return _READABLE.fullmatch(piece) is not None and all(
        len(word) <= 4 or _is_known(word.lower()) for word in words
    )


def _is_known(key: str) -> bool:
    return is_ordinary(key) or is_software(key) or class_of(key) is not None


def _holds_a_word_name(path: str) -> bool:
    """A shortener's random code may spell a name by chance, but a chosen one is all letters."""
    return any(piece.isalpha() and _is_name(piece.lower()) for piece in _PIECE.findall(path))


def _holds_a_name(text: str) -> bool:
    return any(_is_name(word.lower()) for word in _WORD.findall(text))


def _is_name(key: str) -> bool:
    """Also two names run together, or an initial and a surname: janedoe, jsmith."""
    if len(key) < _SHORTEST_NAME or is_software(key):
        return False
    if class_of(key) is NameClass.NAME:
        return True
    if is_ordinary(key) or class_of(key) in (NameClass.WORD, NameClass.THING):
        return False
    if class_of(key) is not None:
        return len(key) > _SHORTEST_NAME
    halves = ((key[:cut], key[cut:]) for cut in range(1, len(key) - _SHORTEST_NAME + 1))
    return any(_is_full_name(first, last) for first, last in halves)


def _is_full_name(first: str, last: str) -> bool:
    sure = (NameClass.NAME, NameClass.CAPITALISED)
    if len(first) == 1:
        return len(last) > _SHORTEST_NAME and class_of(last) in sure
    return len(first) >= _SHORTEST_NAME and class_of(first) in sure and class_of(last) is not None


_REST = r"""[^\s<>"`\0]"""
_LINK = CUES.compile(rf"(?i)(?:(?:https?|ftp|upi)://|(?<![\w.@])www\.){_REST}++")
# A host and a path, without a scheme: bit.ly/3xYz. In code, that is as often a package.
_END_OF_HOST = r"\.(?:[a-z]{2,12}|COM|IN|LY)[/?]"
_LABEL = r"[A-Za-z\d][A-Za-z\d-]{0,62}+"
_BARE_LINK = re.compile(
    rf"(?<![\w@/-])(?<!\w\.){_LABEL}(?:\.{_LABEL}){{0,5}}{_END_OF_HOST}{_REST}++"
)
_HOST_ENDING = SHAPES.compile(_END_OF_HOST)
_LONGEST_HOST = 6 * 64
_NOT_A_HOST = re.compile(r"(?i)\w+\.(?:a|no|ref|upi|sms|call|imps|neft)/")
# On a card's statement this is a party, and is left to `PartyRecognizer`.
_SHOP = re.compile(r"WWW\.[A-Z]+\.(?:COM|ORG|NET|IN)")
_WORDS_BEFORE, _WORDS_AFTER = 12, 5
_OF_BANKING = frozenset({Tag.BANK, Tag.BALANCE})
_CLOSERS = {")": "(", "]": "[", "}": "{"}


class LinkRecognizer(Recognizer):
    """Under `balanced`, a plainly public link outside a bank's message stays."""

    kinds = ("url",)

    def find(self, scan: Scan) -> Iterator[Finding]:
        for match in scan.matches(_LINK):
            link = _trimmed(match[0])
            if _SHOP.fullmatch(link) and scan.in_bank_message(match.start()):
                continue
            if not _stays_readable(scan, link, match.start()):
                yield Finding(match.start(), match.start() + len(link), "url", "url.link")
        for match in _bare_links(scan):
            start = match.start()
            if (scan.is_strict or scan.in_bank_message(start)) and not _NOT_A_HOST.match(match[0]):
                yield Finding(start, start + len(_trimmed(match[0])), "url", "url.bare")


def _bare_links(scan: Scan) -> Iterable[re.Match[str]]:
    endings = [ending.start() for ending in scan.matches(_HOST_ENDING)]
    if not endings:
        return ()
    starts = leading_up_to(endings, scan.text, _LONGEST_HOST)
    return matches_at(starts, _BARE_LINK, scan.free_text())


def _stays_readable(scan: Scan, link: str, start: int) -> bool:
    if scan.is_strict or scan.in_bank_message(start):
        return False
    around = scan.words_before(start, _WORDS_BEFORE)
    around += scan.words_after(start + len(link), _WORDS_AFTER)
    is_about_a_record = any(
        word.key in RECORD_WORDS or not word.tags.isdisjoint(_OF_BANKING) for word in around
    )
    return is_public(link, is_about_a_record=is_about_a_record)


def _trimmed(link: str) -> str:
    """Without the punctuation of the sentence, or of the Markdown, around it."""
    link = link.partition("](")[0]
    unopened = "".join(closer for closer, opener in _CLOSERS.items() if opener not in link)
    return link.rstrip(".,;:!?'*\\" + unopened)
