"""The words that a date can hold, in the languages that exports are most often in."""

from functools import cache

from babel import Locale

# No spelling means different months in two of these.
_LANGUAGES = ("en", "en_GB", "de", "fr", "es", "pt", "it", "nl", "sv", "da", "id", "tr", "pl", "ru")
_LINKS = ("at", "of", "de", "um", "à", "às", "om", "kl", "г", "年", "月", "日", "년", "월", "일")


def month_number(word: str) -> int | None:
    return _months().get(word.casefold())


def is_filler(word: str) -> bool:
    """A weekday, or a word such as the "at" in "15 Nov 2025 at 20:56"."""
    return word.casefold() in _fillers()


@cache
def _fillers() -> frozenset[str]:
    weekdays = (
        part
        for language in _LANGUAGES
        for width in ("wide", "abbreviated")
        for name in Locale.parse(language).days["format"][width].values()
        for part in name.casefold().rstrip(".").split("-")
    )
    return frozenset((*weekdays, *_LINKS))


@cache
def _months() -> dict[str, int]:
    months = {"mrz": 3}  # Excel's German
    for language in _LANGUAGES:
        for widths in Locale.parse(language).months.values():
            for width in ("wide", "abbreviated"):
                for number, name in widths[width].items():
                    months.setdefault(name.casefold().rstrip("."), number)
    return months
