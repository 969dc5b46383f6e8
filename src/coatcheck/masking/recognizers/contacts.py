"""How someone is reached: phone numbers, email addresses, payment handles and network addresses."""

import ipaddress
import re
from collections.abc import Iterator

import regex

from coatcheck.masking.detection.index import CUES, SHAPES
from coatcheck.masking.detection.normalise import Runs
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.lexicon.vocabulary import MONEY_VERBS, Tag, look_up
from coatcheck.masking.recognizers.base import Recognizer, is_cued, stands_after, stands_before
from coatcheck.masking.values import Finding

# There is no upper limit, so that two numbers side by side do not hide each other.
_FEWEST_DIGITS = 7
_CANDIDATE = re.compile(
    r"""
    (?=[+(\d]) (?: (?<=[a-z]{3}) | (?<![A-Za-z\d_*\#]) ) (?<!\d[.,:/-])
    (?P<number>
        (?:\(?\+\ ?\d{1,3}\)[ -]? | \+\d{1,3}[ .-]?\(\d{1,5}\)[ .-]? | \d{1,3}[ -]?\(\d{3}\)[ .-]?
           | \(\d{1,5}\)[ .-]? | 0\d{2,4}\ ?/\ ?(?=\d{3}) | \+)?
        \d{1,15}+ (?:[ .-]\d{1,12}+){0,6}
    )
    (?:\ ?(?:x|ext\.?\ ?)\d{1,5})?
    (?![A-Z\d_@] | [a-z](?![a-z]{2}) | [.,:/-]\d{1,4}\b)  # no start of an amount or a date
    """,
    re.VERBOSE,
)
# Every candidate lies within one of these runs, and looks only so far past its end.
_RUNS = Runs("0123456789 ().+-/ext", shortest=_FEWEST_DIGITS)
_LOOK_AHEAD = 6
_LAYOUT = re.compile(
    r"""
      (?:(?:00)?1[ .-]?)? (?:\(\d{3}\)[ .-]? | \d{3}[.-] | [2-9]\d\d\ ) \d{3}[ .-]\d{4}  # America
    | \d?\ ?\(\d{2,5}\)[ .-]? \d{2,5}(?:[ .-]?\d{2,4}){1,3}  # an area code in brackets
    | 0\d{1,4}(?:[ .-]\d{2,4}){2,4}(?<=.{11}) | 0\d{2,4}[ -]\d{6,8}  # a trunk zero, in groups
    | (?:0|91[ -]?)?[6-9]\d{4}[ -]?\d{5} | 07\d{8,9}  # mobiles of India, Britain and East Africa
    | 0\d{2,4}\ ?/\ ?\d{3,8}(?:[ -]\d{2,4}){0,2}(?<=.{11})  # Germany and Austria
    | 1[ -]?8[06]0[ -]?0?\d{2,3}[ -]?\d{4}  # toll-free
    """,
    re.VERBOSE,
)
_OTHER_NUMBER = re.compile(
    r"""
      (?:19|20)\d\d[ .-][01]?\d[ .-][0-3]?\d(?:\ .*)?  # dates
    | [0-3]?\d[ .-][0-3]?\d[ .-](?:19|20)\d\d(?:\ .*)?
    | [0-3]\d[.-][01]\d[.-]\d\d\ .*
    | (?:19|20)\d\d[ -](?:19|20)\d\d  # years
    | \+?[\d ]+\.\d\d? | \d+\.\d+  # decimals
    | [12]?\d?\d(?:\.[12]?\d?\d){3}  # an IP address or a version
    """,
    re.VERBOSE,
)
_LABELS = (
    r"(?:tele|cell)?phones?|tel|ph|mob|mobile|cell|fax|landline|whatsapp|msisdn|helpline|hotline"
    r"|t[eé]l[eé]fono|t[eé]l[eé]phone|tél|telefone?|celular|m[oó]vil|handy|simu|тел|телефон\w*"
    r"|هاتف|جوال|फ़?ोन|मोबाइल|电话|電話"
)
_VERBS = (
    r"call(?:s|ed|ing)?|dial\w*|ring|text(?:s|ed|ing)?|sms|messages?|reach\w*|contact\w*"
    r"|voicemail|appel\w*|llam\w+|ligue|piga|звон\w+|اتصل"
)
_CUE_BEFORE = CUES.compile(
    rf"""
    (?<![^\W_]) (?:
        (?:{_LABELS}|{_VERBS}) (?:number|no)? (?![^\W_]) \D{{0,32}}
      | (?:office|home|work|direct|[tmp]) \s?: \s*
      | (?:my|his|her|their|our|your|new) \ number \D{{0,6}}
    ) \Z
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CUE_AFTER = re.compile(rf"[ (-]{{1,3}}(?:{_LABELS}|office|home|work)\b(?! ?:)", re.IGNORECASE)
_OTHER_LABEL = CUES.compile(
    r"""
    (?<![a-z]) (?:ref\w*|utr|rrn|txn|id|a/?c|acct?|account|card|order|invoice|ticket|policy|code|otp
                 |pin|rs|inr|usd|eur|bal\w*)
    \W{0,3} (?:no|number)? \W{0,3} \Z | [$€£₹]\ ?\Z
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Some begin with 91, as an Indian mobile's number does.
_UPI_REFERENCE = re.compile(r"(?<=UPI[:/])\d{12}(?!\d)")


class PhoneRecognizer(Recognizer):
    kinds = ("phone",)

    def find(self, scan: Scan) -> Iterator[Finding]:
        for start, end in _RUNS.spans_in(scan.text):
            for match in _CANDIDATE.finditer(scan.text, start, end + _LOOK_AHEAD):
                if len(match[0]) >= _FEWEST_DIGITS and (rule := _rule_for(scan, match)):
                    yield Finding(*match.span(), "phone", f"phone.{rule}")


def _rule_for(scan: Scan, match: re.Match[str]) -> str | None:
    number = match["number"]
    digit_count = sum(map(str.isdigit, number))
    if digit_count < _FEWEST_DIGITS or _OTHER_NUMBER.fullmatch(number):
        return None
    if "+" in number and digit_count > _FEWEST_DIGITS:
        return "country_code"
    if not scan.is_free(*match.span()) or is_cued(_OTHER_LABEL, scan, match.start()):
        return None
    if _UPI_REFERENCE.match(scan.text, match.start()) and scan.in_bank_message(match.start()):
        return None
    around = (
        scan.text[max(match.start() - 1, 0) : match.start()]
        + scan.text[match.end() : match.end() + 1]
    )
    is_in_a_code = number.isdigit() and around.isascii() and any(map(str.isalpha, around))
    if _LAYOUT.fullmatch(number) and not is_in_a_code:
        return "layout"
    if is_cued(_CUE_BEFORE, scan, match.start()):
        return "cue"
    return "cue" if stands_after(_CUE_AFTER, scan.text, match.end()) else None


_AT = CUES.compile(r"@|%40|\\u0040|&#64;| ?[\[({](?:at|AT)[\])}] ?")
_DOT = r"(?:\.(?!\.)|\ ?[\[({]dot[\])}]\ ?)"
# Scripts without spaces run straight into an address, so they end it.
_LETTER = r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]]"
# Matched backwards from the `@`. The `n` of an escaped line break is not its first letter.
_MAILBOX = regex.compile(
    rf"(?r)(?!(?<=\\)[nrt]){_LETTER}(?:{_LETTER}|[+'*-]|%2B|{_DOT}){{0,127}}", regex.V1
)
_DOMAIN = regex.compile(
    rf"""
    (?:(?:{_LETTER}|-){{1,63}}+ {_DOT}){{1,8}}
    (?!(?<=[a-z]\.[a-z]{{2,3}}\.)[A-Z][a-z])  # the next sentence, typed without a space
    (?P<top>xn--[a-z0-9-]{{1,59}} | [{_LETTER}--[\d_]]{{2,63}}+)
    """,
    regex.VERBOSE | regex.V1,
)
# `logo@2x.png` is a file.
_IMAGE_TYPES = frozenset({"png", "jpg", "jpeg", "gif", "svg", "webp"})


class EmailRecognizer(Recognizer):
    kinds = ("email",)

    def find(self, scan: Scan) -> Iterator[Finding]:
        for at in scan.matches(_AT):
            domain = _DOMAIN.match(scan.text, at.end(), concurrent=False)
            if not domain or domain["top"] in _IMAGE_TYPES:
                continue
            mailbox = _MAILBOX.match(scan.text, 0, at.start(), concurrent=False)
            # In `user:password@host`, the secret's recogniser has claimed what precedes the `@`.
            if mailbox and mailbox[0] != "git" and scan.is_free(at.start() - 1, at.start()):
                yield Finding(mailbox.start(), domain.end(), "email", "email")


_LONGEST_USER = 128
# Read leftwards from the @. An id may be partly hidden.
_USER = regex.compile(r"(?r)[\w*][\w*+.-]*")
# In "UPI-NAME-name@bank", hyphens part the fields of a narration.
_NARRATION = re.compile(r"\b(?:UPI|VPA)[-.*](?:[^\n\0]{0,80}-(?=[^-]{3,}\Z))?(?=\S+\Z)")
# A provider has no dots, unlike an email's domain. ".Ref" starts the next sentence.
_PROVIDER = re.compile(
    r"""
    @ (?: [A-Za-z*][A-Za-z\d*]*+ | (?!\d) )  # banks cut ids short, down to the @
    (?! [\w-]{0,63}+ \. (?: [a-z]{2} | (?!UPI|REF)[A-Z]{2,3}\b ) | \w )
    """,
    re.VERBOSE,
)
_WELL_KNOWN = re.compile(
    r"""(?ix) @ (?: ok(?:axis|hdfcbank|icici|sbi|biz\w+) | [yia]bl | axl | y?apl | upi | paytm
    | pt(?:yes|ys|ybl|axis|sbi|hdfc) | (?:axis|hdfc|yes|idfc)bank | icici | sbi | kotak | fbl )"""
)
_HANDLE = re.compile(r"@[a-z][\w-]{2,}+(?:\.[a-z\d]\w*+)*+")


class UpiRecognizer(Recognizer):
    """In prose and code, user@host is a UPI id only if the host is a well-known provider."""

    kinds = ("upi",)

    def find(self, scan: Scan) -> Iterator[Finding]:
        if "@" not in scan.text:
            return
        free = scan.free_text()
        for provider in _PROVIDER.finditer(free):
            at = provider.start()
            is_expected = scan.is_strict or scan.in_bank_message(at)
            window = max(at - _LONGEST_USER, 0), at
            if user := _USER.match(free, *window, concurrent=False):
                if _means_at(user[0], provider[0]):
                    continue
                narration = _NARRATION.search(free, *window)
                start = max(user.start(), narration.end() if narration else 0)
                if is_expected or _WELL_KNOWN.fullmatch(provider[0]):
                    yield Finding(start, provider.end(), "upi", "upi.id")
            elif is_expected and (handle := _HANDLE.match(free, at)):
                yield Finding(*handle.span(), "upi", "upi.handle")


def _means_at(user: str, provider: str) -> bool:
    """As in "withdrawn@ KOCHI" and "spent@ZORB", where the sign is short for the word."""
    is_place = provider == "@" or (provider.isupper() and not _WELL_KNOWN.fullmatch(provider))
    return is_place and not look_up(user.lower()).tags.isdisjoint(MONEY_VERBS | {Tag.RAIL})


# IPv4, IPv6 and hardware addresses. Those that are the same on every machine stay readable.
_OCTET = r"(?:25[0-5]|2[0-4][0-9]|[01]?[0-9]?[0-9])"
_V4 = SHAPES.compile(rf"(?<![A-Za-z\d])(?<!\d\.){_OCTET}(?:\.{_OCTET}){{3}}(?!\.?\d|[A-Za-z])")
_V6 = SHAPES.compile(r"(?<![\w.])(?:[0-9A-Fa-f]{0,4}:){2,7}(?:[0-9A-Fa-f]{1,4}|(?<=::))(?!\w|\.\d)")
_HARDWARE = SHAPES.compile(
    r"(?<![\w-])[0-9A-Fa-f]{2}([:-])(?:[0-9A-Fa-f]{2}\1){4}[0-9A-Fa-f]{2}(?![\w-]|:\w)"
)
_VERSION_CUE = re.compile(
    r"(?:(?:version|\bver|\bbuild|release|section|firmware|chrome|\bv)\W{0,4}|[=~<>]=)\Z",
    re.IGNORECASE,
)
_UPGRADE = re.compile(r"(?i)upgrad|downgrad|bump|updat|patch|install|assembly|driver|\.dll|\.net")
_NETWORK = re.compile(r"(?i)\b(?:ip|host|subnet|network|route|gateway|dns|addr\w*|cidr|ping)\b")
_ADDRESS_GOES_ON = re.compile(r"[:/]\d")
_HIGHEST_VERSION = 30
# Unspecified, loopback and netmasks.
_UNIVERSAL_V4 = ("0.", "127.", "255.")
# Shorter ones are loopback, or slices such as `a[1::2]`.
_SHORTEST_V6 = 7


class IpAddressRecognizer(Recognizer):
    kinds = ("ip",)

    def find(self, scan: Scan) -> Iterator[Finding]:
        for match in scan.matches(_V4):
            is_version = stands_before(_VERSION_CUE, scan.text, match.start())
            if not (is_version or _is_a_version(scan.text, match)) and not match[0].startswith(
                _UNIVERSAL_V4
            ):
                yield Finding(*match.span(), "ip", "ip.v4")
        for match in scan.matches(_V6):
            if _is_v6(match[0]):
                yield Finding(*match.span(), "ip", "ip.v6")
        for match in scan.matches(_HARDWARE):
            if match[1] == ":" or re.search("[A-Fa-f]", match[0]):
                yield Finding(*match.span(), "ip", "ip.hardware")


def _is_a_version(text: str, match: re.Match[str]) -> bool:
    """Small numbers such as 12.2.0.1, after a product's name or in talk of an upgrade."""
    first, *rest = map(int, match[0].split("."))
    if first > _HIGHEST_VERSION or _ADDRESS_GOES_ON.match(text, match.end()):
        return False
    is_likely = rest[-1] == 0 or (first != 10 and stands_before(_UPGRADE, text, match.start()))
    return is_likely and not stands_before(_NETWORK, text, match.start())


def _is_v6(candidate: str) -> bool:
    if "::" not in candidate and candidate.count(":") < 7:
        return False  # Most are times of day.
    try:
        ipaddress.IPv6Address(candidate)
    except ValueError:
        return False
    return len(candidate) >= _SHORTEST_V6 and any(map(str.isdigit, candidate))
