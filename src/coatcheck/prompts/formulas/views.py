"""The parts of a hidden value that a model may ask for, without seeing it."""

import re
from collections.abc import Callable

_TITLE = re.compile(r"(?i)\A(?:(?:mr|mrs|ms|miss|dr|prof)\.? +)+")


def _digits(text: str) -> str:
    return "".join(str(int(character)) for character in text if character.isdecimal())


def _last_four(text: str) -> str:
    return _digits(text)[-4:] if len(_digits(text)) >= 4 else ""


def _names(text: str) -> list[str]:
    """In the order of speech, so `Varga, Ines` begins with Ines."""
    family, comma, given = text.partition(",")
    return _TITLE.sub("", f"{given} {family}".strip() if comma else text).split()


def _domain(text: str) -> str:
    host = re.match(r"(?:[a-z][a-z0-9+.-]*://)?(?:[^/@]*@)?([\w-]+(?:\.[\w-]+)+)", text, re.I)
    return host[1] if host else ""


# Each gives nothing for a value that has no such part.
VIEWS: dict[str, Callable[[str], str]] = {
    "last4": _last_four,
    "digits": _digits,
    "first_name": lambda text: "".join(_names(text)[:1]),
    "last_name": lambda text: "".join(_names(text)[1:][-1:]),
    "domain": _domain,
}
