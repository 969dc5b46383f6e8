"""Secrets that only their place gives away: in settings, code, commands, URLs and sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.lexicon.ordinary import is_ordinary
from coatcheck.masking.recognizers.base import Recognizer
from coatcheck.masking.recognizers.nearby import lowered, stands_before

_LABEL = re.compile(
    r"""
    (?=[psatkcmwп密]) (?:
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
# Every label holds one of these, which are much quicker to look for.
_LABEL_HINT = re.compile(
    "pass|pw|psk|contrase|senha|kennwort|wachtwoord|пароль|密码|key|secret|token|credential|_salt|_auth"
    "|sess|sig="
)
_QUOTED = (
    r"""(?P<quote>\\?["'`]) (?P<quoted>(?:(?!(?P=quote))(?:\\.|[^\\\n])){1,4096}+) (?P=quote)"""
)
_BARE = r"(?P<bare>(?:(?!\\[nr\"]|[&;][\w ]{1,32}=|</)\S){1,4096}+)"
_VALUE = rf"(?:[bru]?{_QUOTED}|{_BARE})"
_ASSIGNED = re.compile(
    rf"""
    (?:_?\d{{1,2}})? (?:\\?["'])? [\]*]{{0,2}} (?:\ ?:\ ?(?:str|string|String)(?=\ ?=))?
    (?P<sign> [ \t]{{0,24}} (?:=>|:=|={{1,3}}|:) (?:\*\*(?=\ ))? [ \t]{{0,24}} | >(?=[^<\s]{{1,256}}</)
            | \ (?:value=|-\ )? )
    {_VALUE}
    """,
    re.VERBOSE,
)
_STATED = re.compile(
    rf"""
    (?:\ (?:for|of|to|on)(?:\ \S{{1,40}}){{1,4}}?)?
    (?:\ (?:is|was|to|be|es|est|ist|é|(?:was|is|has\ been)\ (?:set|changed|reset)\ to)|'s|是)
    (?:\ (?:now|still|just))? :? \s{{0,4}} (?<![a-z]) {_VALUE}
    """,
    re.VERBOSE,
)
_IN_PLACE = re.compile(
    r"""
      :// [^\s:/@]{0,128} : (?!\d+/) (?P<url>[^\s"'<>]{1,256}) @ (?=[\w\[])
    | B(?:earer|asic)\ (?P<header>(?=[\w.~+/-]{0,64}[\d=]|\w+[a-z][A-Z])[\w.~+/-]{8,}=*)
    | Authorization\W{1,6}[A-Za-z]{3,10}\ (?P<scheme>[\w.~+/-]{8,}=*)
    | Cookie:\ (?P<cookie>[\w.-]{1,64}=[^\n"']{4,})
    | curl\ [^\n]{0,200}?(?:-u|--user)\ ?["']?[\w.@-]{1,64}:(?P<curl>[^\s"']+)
    | mysql\w{0,8}\ [^\n]{0,200}?(?<=\ )-p["']?(?P<mysql>[^\s"']+)
    | (?:sshpass\ -p|IDENTIFIED\ BY|identified\ by)\ ["']?(?P<command>[^\s"']+)
    """,
    re.VERBOSE,
)
_IN_PLACE_HINTS = (
    "://",
    "Bearer",
    "Basic",
    "Authorization",
    "Cookie",
    "curl",
    "mysql",
    "sshpass",
    "identified",
    "IDENTIFIED",
)
_FLAG = re.compile(r"--[\w-]{0,32}\Z")
_STAND_IN = re.compile(
    r"""
      \$\{.* | \$\(.* | \$[A-Z_]+ | %\w+% | %\(?\w*\)?s | \{.*\} | \{\{.* | <.*> | \[.*\] | [*x•.…-]+
    | \#[a-z]+_\d+ | your[ _-].* | (?:https?://|\.{0,2}/\w+/).*
    """,
    re.VERBOSE,
)
# Matched at the start of a value without quotes, where what follows tells code from a password.
_CODE = re.compile(
    r"""
      (?:[A-Za-z_]\w*+(?:\??\.|::))*+ [A-Za-z_]++\d*+ [(\[] (?!\w*[)\]]\w) | [(\[{=|>]  # calls, literals
    | (?:self|this|os|process|settings|config|env|args|req|request|user|var)\.[A-Za-z_.]+ (?![\w.])
    | (?<==\ ) [a-z]++ (?:[._][A-Za-z]++|[A-Z][a-z]++)++ (?![^\s:;,)])  # a variable after ` = `
    | [A-Za-z_.]{0,40} (?i:pass|pwd|secret|token|key) [A-Za-z_]{0,40} (?=[,)]|;\s*$)  # an argument
    | (?<==\ ) (?i:password|pwd|secret|token|key) (?!\S)
    | (?i:none|null|nil|true|false|undefined|str|string|int|bytes|bool|text|varchar|await|new)
      (?![^\s,;)}\]])
    """,
    re.VERBOSE | re.MULTILINE,
)
# What is said about a password, as opposed to the password.
_REMARK = re.compile(
    r"""
    \w+(?:ed|ing|ly|ble|ure|ct|id|ent|al|ry) | wrong | weak | strong | long | short | safe | lost | gone
    | empty | blank | same | fine | good | bad | right | old | new | set | here | there | what | not | now
    | secret | private | hidden | stolen | forgotten | unknown | broken | work | use | this | that | one
    """,
    re.VERBOSE | re.IGNORECASE,
)
_END_OF_CLAUSE = re.compile(r"[.,;!]|[ \t]*(?:$|\\n|\r|\#)| and\b", re.MULTILINE)
_MADE_UP = re.compile(r"\d|\w[@#$%^&*!]\w|[a-z][A-Z]{2}|^[A-Za-z]{16}")
_LONGEST_CODE = 200
_SHORTEST = 3
_SHORTEST_TOKEN = 6


@dataclass(frozen=True, slots=True)
class _Value:
    """What follows a label, unless it is code or a stand-in such as `${DB_PASSWORD}`."""

    span: tuple[int, int]
    text: str
    is_quoted: bool
    ends_clause: bool

    @classmethod
    def read(cls, match: re.Match[str]) -> Self | None:
        is_quoted = match["quoted"] is not None
        start = match.start("quoted" if is_quoted else "bare")
        text = match["quoted"] if is_quoted else _without_closing_marks(match["bare"])
        if len(text) < _SHORTEST or _STAND_IN.fullmatch(match["quoted"] or match["bare"]):
            return None
        if not is_quoted and (
            _CODE.match(match.string, start, start + _LONGEST_CODE) or _STAND_IN.fullmatch(text)
        ):
            return None
        end = start + len(text)
        return cls((start, end), text, is_quoted, bool(_END_OF_CLAUSE.match(match.string, end)))

    @property
    def is_word(self) -> bool:
        return all(map(is_ordinary, re.split("[ '-]", self.text.rstrip("!"))))

    @property
    def looks_made_up(self) -> bool:
        return len(self.text) >= _SHORTEST_TOKEN and bool(_MADE_UP.search(self.text))


def _without_closing_marks(value: str) -> str:
    """What ends the sentence or the call is not part of the password, unless it opened in it."""
    closers = "".join(closer for opener, closer in ("()", "[]", "{}") if opener not in value)
    return value.rstrip(".,;:?\"'`" + closers)


class PasswordRecognizer(Recognizer):
    kinds = ("secret",)

    def find(self, scan: Scan) -> Iterator[Finding]:
        text = scan.text
        if any(hint in text for hint in _IN_PLACE_HINTS):
            for match in _IN_PLACE.finditer(text):
                place = str(match.lastgroup)
                if not _STAND_IN.fullmatch(match[place]):
                    yield Finding(*match.span(place), "secret", f"secret.{place}")
        if _LABEL_HINT.search(lowered(text)):
            yield from _labelled_values(text)


def _labelled_values(text: str) -> Iterator[Finding]:
    position = 0
    while label := _LABEL.search(text, position):
        span = _stated_value(label) or _assigned_value(label)
        if span:
            yield Finding(*span, "secret", "secret.label")
        position = span[1] if span else label.end()


def _assigned_value(label: re.Match[str]) -> tuple[int, int] | None:
    """`PASSWORD=x`, `"apiKey": "x"`, `<token>x</token>`, `--password x` or `password x1`."""
    match = _ASSIGNED.match(label.string, label.end())
    if not match or not (value := _Value.read(match)):
        return None
    is_spaced = match["sign"].strip() in ("", "-")
    if is_spaced and not stands_before(_FLAG, label.string, label.start()):
        is_secret = value.looks_made_up and (bool(label["password"]) or not value.text.isdigit())
    elif label["password"]:
        is_prose = match["sign"].strip() == ":" and value.is_word and not value.ends_clause
        is_secret = value.is_quoted or not is_prose
    else:
        is_secret = value.looks_made_up or (value.is_quoted and not value.is_word)
        is_secret &= len(value.text) >= _SHORTEST_TOKEN
    return value.span if is_secret else None


def _stated_value(label: re.Match[str]) -> tuple[int, int] | None:
    """`The password for the VPN is x`, but not `the password is wrong`."""
    match = _STATED.match(label.string, label.end())
    if not match or not (value := _Value.read(match)):
        return None
    if label["password"] and (value.is_quoted or not value.is_word):
        return value.span
    if label["password"] and value.ends_clause and not _REMARK.fullmatch(value.text):
        return value.span
    return value.span if value.looks_made_up else None
