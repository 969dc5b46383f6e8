"""How currencies are written, and which one a sign means."""

import re
from collections.abc import Sequence
from typing import Final, NamedTuple

import regex
from babel.core import get_global

from coatcheck.masking.lexicon.tokens import word_key

# ISO codes, likeliest first, and the signs and words that may stand for them.
_SPELLINGS: Final = {
    "INR": "₹ रु रू रुपये रुपए रुपया रूपये रुपयों ரூ రూ ರೂ രൂപ રૂ",
    # A gateway without the dollar sign writes R$ as RS.
    "INR PKR NPR LKR MUR SCR BRL": "rs",
    "INR PKR NPR LKR MUR SCR": "re rupee rupees rupaye rupaya rupiya",
    "NPR": "nrs रुपैयाँ",
    "PKR": "روپے",
    "BDT": "৳ tk taka টাকা",
    "USD CAD AUD NZD SGD HKD MXN COP ARS CLP TWD UYU DOP JMD": "$",
    "USD CAD AUD NZD SGD HKD": "dollar dollars bucks dólar dólares دولار долларов доллара",
    "USD": "us$ u$s",
    "CAD": "c$ ca$",
    "AUD": "a$ au$",
    "NZD": "nz$",
    "SGD": "s$",
    "HKD": "hk$",
    "TWD": "nt$",
    "MXN": "mx$",
    "DOP": "rd$",
    "BRL": "r$ reais",
    "MXN COP ARS CLP PHP UYU DOP": "peso pesos",
    "PEN": "s/ soles",
    "EUR": "€ euro euros евро يورو",
    "GBP EGP": "£ pound pounds",
    "GBP": "quid",
    "CHF": "sfr",
    "SEK NOK DKK ISK": "kr kronor kroner",
    "PLN": "zł zl",
    "CZK": "kč",
    "HUF": "ft",
    "RON MDL": "lei",
    "BGN": "лв lv лева",
    "TRY": "₺ tl lira",
    "RUB BYN": "р руб rubl rublej rubley рубль рубля рублей rubles roubles",
    "RUB": "₽ rur",
    "UAH": "₴ грн grn hrn гривен гривень",
    "KZT": "₸ тг tg тенге теңге tenge",
    "UZS": "сум сўм so'm soʻm",
    "KGS UZS": "сом som",
    "TJS": "сомони смн somoni",
    "GEL": "₾ ლარი lari",
    "AZN TMT": "₼ manat",
    "AMD": "֏ դր դրամ",
    "ILS": '₪ nis שח ש"ח ש״ח שקלים',
    "AED": "dhs د.إ",
    "AED MAD": "dh dirham dirhams درهم",
    "SAR": "sr ر.س",
    "SAR QAR OMR IRR YER": "riyal riyals rial rials ريال",
    "QAR": "qr ر.ق",
    "OMR": "ro ر.ع",
    "KWD": "kd د.ك",
    "BHD": "bd د.ب",
    "JOD": "jd د.أ",
    "KWD BHD JOD IQD TND DZD LYD": "dinar dinars دينار",
    "EGP": "le l.e ج.م جم جنيه جنيها",
    "KES": "ksh kshs",
    "TZS": "tsh tshs",
    "UGX": "ush ushs",
    "KES TZS UGX": "sh shs shilling shillings shilingi bob",
    "RWF": "frw",
    "ETB": "birr br ብር",
    "NGN": "₦ n naira",
    "GHS": "₵ gh₵ gh¢ ghc cedi cedis",
    "ZAR": "r rand",
    "RSD": "din дин",
    "MKD": "ден",
    "ZMW MWK": "kwacha",
    "CDF": "fc",
    "XOF XAF": "f fcfa cfa francs",
    "AOA": "kz",
    "MZN": "mt meticais",
    "KHR": "៛",
    "LAK": "₭ ກີບ",
    "MMK": "ks kyat ကျပ်",
    "MNT": "₮",
    "MGA": "ariary",
    "THB": "฿ baht บาท บ",
    "IDR": "rp rupiah",
    "MYR": "rm ringgit",
    "PHP": "₱ p",
    "VND": "₫ đ vnđ",
    "KRW": "₩ 원",
    "JPY CNY": "¥",
    "JPY": "円 yen",
    "CNY TWD": "元 yuan rmb",
}

_CANDIDATES: Final = {
    word_key(sign): tuple(codes.split())
    for codes, signs in _SPELLINGS.items()
    for sign in signs.split()
}
# Persian writes the rial with its own form of a letter, which keys do not tell apart.
_BY_EXACT_SPELLING: Final = {"ریال": ("IRR", "SAR", "QAR", "OMR", "YER")}
_ISO_CODES: Final = frozenset(
    code
    for currencies in get_global("territory_currencies").values()
    for code, _, withdrawn, is_tender in currencies
    # Old messages name currencies that have been withdrawn since.
    if is_tender and (withdrawn is None or withdrawn[0] >= 2015)
)

# Signs and codes that are also words, names or units. They count only when spelt like this.
_ONLY_AS: Final = {
    "le": {"LE"},
    "re": {"Re"},
    "ro": {"RO"},
    "sr": {"SR"},
    "bd": {"BD"},
    "qr": {"QR"},
    "rm": {"RM"},
    "br": {"Br"},
    "ft": {"Ft"},
    "mt": {"MT"},
    "sh": {"Sh"},
    "bob": {"bob"},
    "rand": {"rand"},
    "ks": {"Ks"},
    **{word: {word} for word in ("din", "som", "tg", "lv", "lari")},
    "n": {"N"},
    "f": {"F"},
    "p": {"P"},
    "php": {"PHP", "Php"},
    **{word: {word.upper()} for word in ("try", "pen", "mad", "gel", "ron", "cop", "dop", "amd")},
    **{word: set() for word in ("all", "top", "cup", "mop", "sos", "bam", "ern", "cve", "xxx")},
}
_LOWER_CASE: Final = frozenset({*_CANDIDATES, *map(str.lower, _ISO_CODES)})


def is_currency(written: str) -> bool:
    """Whether this word or sign, beside a number, names a currency."""
    lower = written.lower()
    if lower in _ONLY_AS:
        return written in _ONLY_AS[lower]
    if written.isascii():
        return lower.strip().rstrip(".") in _LOWER_CASE
    return resolve_currency(written) is not None


def resolve_currency(sign_or_code: str, preferred: Sequence[str] = ()) -> str | None:
    """The ISO code that a sign means: the first of `preferred` that fits, or else the likeliest."""
    written = sign_or_code.strip().rstrip(".")
    candidates = _BY_EXACT_SPELLING.get(written) or _CANDIDATES.get(word_key(written))
    if candidates is None:
        return written.upper() if written.upper() in _ISO_CODES else None
    for code in preferred:
        if code in candidates:
            return code
    return candidates[0]


_SIGN: Final = r"""
    (
        (?: \b (?: US|CA|C|AU|A|NZ|S|HK|NT|MX|RD|R|GH ) )? \p{Sc}   # $, R$, GH₵
      | ש["״]ח | so['ʻ]m\b | \bS/ | \bL\.E | \b\p{Arabic}\.\p{Arabic}\b
      | \p{Latin}++
      | [[\p{L}\p{M}]--\p{Latin}]++
    )
"""
_FLAGS: Final = regex.VERBOSE | regex.VERSION1
_BEFORE = regex.compile(_SIGN + r"\.? \ {0,2} [:.]? \ {0,2} [-+]? \ ?", _FLAGS | regex.REVERSE)
_AFTER = regex.compile(r"(?:/[-=])? \ {0,2}" + _SIGN, _FLAGS)
_ANYWHERE = regex.compile(_SIGN, _FLAGS)
_GLUED_TO_A_WORD = re.compile(r"(?:(?<=[a-z])[A-Z]{3}|(?<=.)(?:Rs|Ksh|Tsh))$")
# Scripts without spaces run the next word on.
_RUN_ON: Final = ("원", "円", "元", "บาท")
_LETTERS_BEFORE: Final = "NPRF"
_NEVER_AFTER: Final = ("N", "P", "Re")
_REACH: Final = 24


class Sign(NamedTuple):
    start: int
    end: int
    written: str
    is_glued: bool

    @property
    def is_one_letter(self) -> bool:
        return len(self.written) == 1 and self.written.isascii() and self.written.isalpha()


def currency_in(text: str) -> str | None:
    """The first in a table's cell or heading, as it is spelt. Of single letters, only the rand."""
    for match in _ANYWHERE.finditer(text):
        written = match[0]
        if len(written) == 1 and written.isalpha():
            if written == "R" and text[match.end() :].lstrip()[:1] in "0123456789":
                return written
        elif len(written) == 3 and resolve_currency(written) == written:
            return written
        elif (len(written) <= 3 or not written.isascii()) and is_currency(written):
            return written  # Pounds and "peso" are weights as well.
    return None


def sign_before(text: str, position: int) -> Sign | None:
    match = _BEFORE.match(text, max(position - _REACH, 0), position, concurrent=False)
    if match is None:
        return None
    start, end = match.span(1)
    written = text[start:end]
    if not written.islower() and (glued := _GLUED_TO_A_WORD.search(written)):
        start, written = start + glued.start(), glued[0]
    if not is_currency(written):
        return None
    if end - start == 1 and text[start].isalpha():
        is_sign = text[end:position] in ("", "-") and text[start] in _LETTERS_BEFORE
        return Sign(start, end, text[start], end == position) if is_sign else None
    end += text.startswith(".", end, position)
    return Sign(start, end, text[start:end], end == position)


def sign_after(text: str, position: int) -> Sign | None:
    match = _AFTER.match(text, position, position + _REACH, concurrent=False)
    if match is None:
        return None
    start, end = match.span(1)
    written = text[start:end]
    if written.startswith(_RUN_ON):
        written = next(filter(written.startswith, _RUN_ON))
    if not is_currency(written) or written in _NEVER_AFTER:
        return None
    return Sign(start, start + len(written), written, start == position)
