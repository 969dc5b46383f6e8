"""Which words and numbers of a request belong to the protocol, where no dialect names their field.

`protocol.json` is written from the official SDKs' own types, by `scripts/write_protocol.py`.
"""

import json
import re
from functools import cache
from importlib.resources import files
from zoneinfo import available_timezones

KEYWORD = re.compile(r"[a-z][a-z_.-]{0,60}(?:[0-9]{1,2}|_20[0-9]{6})?|[0-9]{1,3}[a-z]{1,2}")

_LISTED = json.loads(files(__package__).joinpath("protocol.json").read_bytes())
_FIELDS, _CHOICES, _NUMBERS, WORDS = (
    frozenset(_LISTED[name]) for name in ("fields", "choices", "numbers", "words")
)
_PROVIDERS_ID = re.compile(r"[a-z]{2,16}[_-][A-Za-z0-9_-]{6,200}")
# Compatible servers add settings of their own, and name them alike.
_SETTING = re.compile(
    r"(?:max|min|top|num|n)_\w+|(?:\w+_)?(?:tokens|penalty|threshold|timeout|temperature|seed|ms)"
)
_zones = cache(available_timezones)


def is_field(parent: str, name: str) -> bool:
    return f"{parent}.{name}" in _FIELDS


def is_setting(parent: str, name: str, value: object) -> bool:
    """`parent` is the field that holds this one, and empty at the top of a request."""
    place = f"{parent}.{name}"
    if not isinstance(value, str):
        is_named_so = _SETTING.fullmatch(name) or _SETTING.fullmatch(parent)
        return place in _NUMBERS or (is_named_so is not None and parent != "metadata")
    if (place in _FIELDS and value in WORDS) or (place in _CHOICES and KEYWORD.fullmatch(value)):
        return True
    if name.endswith(("_id", "_ids")):
        return place in _FIELDS and _PROVIDERS_ID.fullmatch(value) is not None
    return name == "timezone" and place in _FIELDS and value in _zones()
