"""How currencies are written, and which one a sign means."""

from collections.abc import Sequence
from typing import Final

from babel.core import get_global

from coatcheck.masking.lexicon.spelling import word_key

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
