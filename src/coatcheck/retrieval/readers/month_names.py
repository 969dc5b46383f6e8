"""Month names in the languages that use the Latin or the Cyrillic alphabet most."""

from functools import cache

from babel import Locale

# No spelling means different months in two of these.
_LANGUAGES = ("en", "en_GB", "de", "fr", "es", "pt", "it", "nl", "sv", "da", "id", "tr", "pl", "ru")


def month_number(word: str) -> int | None:
    return _months().get(word.casefold())


@cache
def _months() -> dict[str, int]:
    months = {"mrz": 3}  # Excel's German
    for language in _LANGUAGES:
        for widths in Locale.parse(language).months.values():
            for width in ("wide", "abbreviated"):
                for number, name in widths[width].items():
                    months.setdefault(name.casefold().rstrip("."), number)
    return months
