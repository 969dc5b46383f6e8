"""Secrets that follow their label, in settings, code, JSON and sentences."""

import re
from collections.abc import Iterator

from coatcheck.masking.detection.index import CUES
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.recognizers.base import Recognizer
from coatcheck.masking.recognizers.nearby import stands_before
from coatcheck.masking.recognizers.secrets.values import SHORTEST_TOKEN, VALUE, Value

_LABEL = CUES.compile(
    r"""
    (?:
        (?P<password> pass[ _-]?(?:word|wort|phrase|code) | passwd | contraseña | mot\ de\ passe
                    | senha | kennwort | wachtwoord | пароль | 密码 | (?<![a-z])(?:pwd?|psk)
                    | (?<=[_"'.-])pass )
      | (?:api|access|secret|private|account|auth|app|client|master|signing|encryption|license
          |subscription)[ _-]?key(?:_base|_id)?
      | secret | token | credentials? | (?<=_)(?:salt|auth) | (?-i:(?<=[A-Z]_)KEY)
      | (?<![a-z])(?:session_?id|sessid|sig)(?==)
    ) (?![a-z])
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ASSIGNED = re.compile(
    rf"""
    (?:_?\d{{1,2}})? (?:\\?["'])? [\]*]{{0,2}} (?:\ ?:\ ?(?:str|string|String)(?=\ ?=))?
    (?P<sign> [ \t]{{0,24}} (?:=>|:=|={{1,3}}|:) (?:\*\*(?=\ ))? [ \t]{{0,24}}
            | >(?=[^<\s]{{1,256}}</) | \ (?:value=|-\ )? )
    {VALUE}
    """,
    re.VERBOSE,
)
_STATED = re.compile(
    rf"""
    (?:\ (?:for|of|to|on)(?:\ \S{{1,40}}){{1,4}}?)?
    (?:\ (?:is|was|to|be|es|est|ist|é|(?:was|is|has\ been)\ (?:set|changed|reset)\ to)|'s|是)
    (?:\ (?:now|still|just))? :? \s{{0,4}} (?<![a-z]) {VALUE}
    """,
    re.VERBOSE,
)
_FLAG = re.compile(r"--[\w-]{0,32}\Z")
_STATEMENT = re.compile(r"(?:\t|  |\b(?:let|var|const) )[\w., ]*\Z")
# What is said about a password, as opposed to the password.
_REMARK = re.compile(
    r"""
      \w+(?:ed|ing|ly|ble|ure|ct|id|ent|al|ry) | wrong | weak | strong | long | short | safe | lost
    | gone | empty | blank | same | fine | good | bad | right | old | new | set | here | there
    | what | not | now | secret | private | hidden | stolen | forgotten | unknown | broken | work
    | use | this | that | one
    """,
    re.VERBOSE | re.IGNORECASE,
)


class LabelledSecretRecognizer(Recognizer):
    kinds = ("secret",)

    def find(self, scan: Scan) -> Iterator[Finding]:
        position = 0
        for start in scan.starts_of(_LABEL):
            if start >= position and (label := _LABEL.regex.match(scan.text, start)):
                span = _stated_value(label) or _assigned_value(label)
                if span:
                    yield Finding(*span, "secret", "secret.label")
                position = span[1] if span else label.end()


def _assigned_value(label: re.Match[str]) -> tuple[int, int] | None:
    """`PASSWORD=x`, `"apiKey": "x"`, `<token>x</token>`, `--password x` or `password x1`."""
    match = _ASSIGNED.match(label.string, label.end())
    if not match or not (value := Value.read(match)):
        return None
    if _is_variable(match, value):
        return None
    is_spaced = match["sign"].strip() in ("", "-")
    if is_spaced and not stands_before(_FLAG, label.string, label.start()):
        is_secret = value.looks_made_up and (bool(label["password"]) or not value.text.isdigit())
    elif label["password"]:
        is_prose = match["sign"].strip() == ":" and value.is_word and not value.ends_clause
        is_secret = value.is_quoted or not is_prose
    else:
        is_secret = value.looks_made_up or (value.is_quoted and not value.is_word)
        is_secret &= len(value.text) >= SHORTEST_TOKEN
    return value.span if is_secret else None


def _is_variable(match: re.Match[str], value: Value) -> bool:
    """Settings files start at the margin; an indented `password = answer` is a statement."""
    is_bare_name = not value.is_quoted and value.text.isalpha() and match["sign"] == " = "
    return is_bare_name and stands_before(_STATEMENT, match.string, match.start())


def _stated_value(label: re.Match[str]) -> tuple[int, int] | None:
    """`The password for the VPN is x`, but not `the password is wrong`."""
    match = _STATED.match(label.string, label.end())
    if not match or not (value := Value.read(match)):
        return None
    if label["password"] and (value.is_quoted or not value.is_word):
        return value.span
    if label["password"] and value.ends_clause and not _REMARK.fullmatch(value.text):
        return value.span
    return value.span if value.looks_made_up else None
