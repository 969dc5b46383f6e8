"""The names in vCards, versions 2.1 to 4.0."""

import quopri
import re
from collections.abc import Iterator

from coatcheck.retrieval.readers.decoding import TextFile

_PROPERTY = re.compile(
    r"""(?: [\w-]+\. )? (?P<name> FN | N | NICKNAME | END )
        (?P<parameters> ; (?: "[^"]*" | [^:"] )* )? : (?P<value>.*)""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_CHARSET = re.compile(r'CHARSET="?([\w-]+)', re.IGNORECASE)
_MAX_LINE_LENGTH = 4_000  # longer ones are photographs


def is_vcard(text: TextFile) -> bool:
    return text.head.lstrip()[:11].upper() == "BEGIN:VCARD"


def vcard_names(text: TextFile) -> Iterator[str]:
    """Each card's shown name, or failing that the one that its parts make, and its nicknames."""
    card: dict[str, str] = {}
    for line in _unfolded(text.lines()):
        if match := _PROPERTY.fullmatch(line):
            name = match["name"].upper()
            if name == "END":
                yield from _names(card)
                card = {}
            else:
                card.setdefault(name, _decoded(match["value"], match["parameters"] or ""))
    yield from _names(card)


def _names(card: dict[str, str]) -> Iterator[str]:
    family, given, middle, *_ = [*_split(card.get("N", ""), ";"), "", ""]
    yield _unescaped(card.get("FN", "")).strip() or f"{given} {middle} {family}"
    yield from _split(card.get("NICKNAME", ""), ",")


def _unfolded(lines: Iterator[str]) -> Iterator[str]:
    whole = ""
    for line in lines:
        line = line.rstrip("\n")
        if whole.rstrip().endswith("=") and _is_quoted_printable(whole.partition(":")[0]):
            whole = whole.rstrip()[:-1][:_MAX_LINE_LENGTH] + line
        elif line.startswith((" ", "\t")):
            whole = whole[:_MAX_LINE_LENGTH] + line[1:]
        else:
            yield whole[:_MAX_LINE_LENGTH]
            whole = line
    yield whole[:_MAX_LINE_LENGTH]


def _is_quoted_printable(parameters: str) -> bool:
    return "QUOTED-PRINTABLE" in parameters.upper()


def _decoded(value: str, parameters: str) -> str:
    if not _is_quoted_printable(parameters):
        return value
    data = quopri.decodestring(value.encode("utf-8", "replace"))
    charset = _CHARSET.search(parameters)
    try:
        return data.decode(charset[1] if charset else "utf-8")
    except (LookupError, UnicodeError):
        return data.decode("cp1252", "replace")


def _split(value: str, separator: str) -> list[str]:
    return [_unescaped(part) for part in re.split(rf"(?<!\\){separator}", value)]


def _unescaped(value: str) -> str:
    return re.sub(r"\\(.)", lambda escape: " " if escape[1] in "nN" else escape[1], value)
