"""Secrets, by their shape, their place or their label."""

import re
import string
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from coatcheck.masking.detection.index import CUES
from coatcheck.masking.detection.normalise import Runs
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.lexicon.forms import is_ordinary
from coatcheck.masking.recognizers.base import Recognizer, stands_before
from coatcheck.masking.structure.labels import PASSWORD, listed_words
from coatcheck.masking.values import Finding

# A key that was cut short has no last line, and ends where its alphabet does.
_PRIVATE_KEY = re.compile(
    r"""
    -----BEGIN\ [A-Z0-9 ]{0,24}PRIVATE\ KEY(?:\ BLOCK)?-----
    (?: (?:[^-]++|-(?!----))*+ -----END\ [A-Z0-9 ]{0,41}-----
      | (?: (?:\s|\\[nr])*+ (?:[A-Za-z0-9+/=]{16,}+
                             | (?:Proc-Type|DEK-Info|Version):\ [\w,.-]++) )*+ )
    """,
    re.VERBOSE,
)
# Every key is one long run of these characters, so most texts need no closer look.
_RUNS = Runs(string.ascii_letters + string.digits + "_+/.:-", shortest=16)
_ISSUED = re.compile(
    r"""
    (?:(?<![A-Za-z0-9])|(?<=\\[nrt])) (?:
        (?:sk|rk|gsk|xai|pplx|nvapi|tvly|glpat|glrt|pypi|xox[a-z]|xapp|hf|r8|npm|whsec|gh[pousr]
           |github_pat|shp(?:at|ss|ca)|dop_v1|lin_api|sq0(?:atp|csp)|rzp_(?:live|test)|GOCSPX)
        [_-] (?=[\w-]{0,48}[0-9A-Z]) [\w-]{13,}
      | (?:AKIA|ASIA)[A-Z0-9]{16} | AIza[\w-]{30,} | ya29\.[\w.-]{20,} | hvs\.[\w-]{20,}
      | (?:SK|AC|key-|dapi)[0-9a-f]{32} | SG\.[\w-]{16,32}\.[\w-]{16,} | AGE-SECRET-KEY-\w+
      | \d{8,10}:AA[\w-]{30,}  # a Telegram bot
      | eyJ[\w-]{8,}+ (?:\.[\w-]*\w){0,4}  # a JSON web token
    )
    """,
    re.VERBOSE,
)
_PASSWORD_HASH = re.compile(r"\$(?:2[aby]|argon2\w{1,2}|[156y]|apr1)\$[\w./$=,+-]{20,}")
_TOKEN = re.compile(r"[A-Za-z0-9_+/-]{24,}={0,2}|\b[a-z]{2,5}_(?=[A-Za-z]*\d)[A-Za-z0-9]{16,}")
_SYLLABLE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
# Words and identifiers keep to one class of character for longer than random text does.
_LONGEST_RANDOM_SYLLABLE = 2.7
# The public ids of API objects and the digests in lock files are random too.
_PUBLIC_PREFIX = re.compile(r"(?:call|toolu|msg|resp|req|chatcmpl|file|sha\d+)[_-]")


class ApiKeyRecognizer(Recognizer):
    kinds = ("secret",)

    def find(self, scan: Scan) -> Iterator[Finding]:
        text = scan.text
        for match in _PRIVATE_KEY.finditer(text):
            yield Finding(*match.span(), "secret", "secret.private_key")
        for match in _PASSWORD_HASH.finditer(text):
            yield Finding(*match.span(), "secret", "secret.password_hash")
        for start, end in _RUNS.spans_in(text):
            for match in _ISSUED.finditer(text, start, end):
                yield Finding(*match.span(), "secret", "secret.issuer_prefix")
            if "://" not in text[start:end]:
                for match in _TOKEN.finditer(text, start, end + len("==")):
                    if scan.is_free(*match.span()) and _is_random(match[0]):
                        yield Finding(*match.span(), "secret", "secret.random")


def _is_random(token: str) -> bool:
    """Hexadecimal digests and UUIDs are in one case, so they are left alone."""
    lower, upper = sum(map(str.islower, token)), sum(map(str.isupper, token))
    if min(lower, upper) < len(token) / 6 or _PUBLIC_PREFIX.match(token):
        return False
    syllables = _SYLLABLE.findall(token)
    return sum(map(len, syllables)) / len(syllables) <= _LONGEST_RANDOM_SYLLABLE


_QUOTED = r"""
    (?P<quote>\\?["'`]) (?P<quoted>(?:(?!(?P=quote))(?:\\.|[^\\\n])){1,4096}+) (?P=quote)
"""
# Up to a space, an escape, a closing tag, or the next pair of a query or a connection string.
_BARE = r"(?P<bare>(?:(?!\\[nr\"]|[&;][\w ]{1,32}=|,[\w.\[\]]{3,64}=|</)\S){1,4096}+)"
VALUE = rf"(?:[bru]?{_QUOTED}|{_BARE})"
SHORTEST_TOKEN = 6

_STAND_IN = re.compile(
    r"""
      \$\{.* | \$\(.* | \$[A-Z_]+ | %\w+% | (?:\W?%(?:\(\w+\))?s)+ | \{.*\} | \{\{.*  # templates
    | <.*> | \[.*\] | [*x•.…-]+ | pass(?:w(?:or)?d)? | your[ _-].* | \#[a-z]+_\d+  # examples
    | (?:https?://|\.{0,2}/\w+/).*  # where the secret is kept
    """,
    re.VERBOSE,
)
# Matched at the start of a value without quotes. A made-up password may hold brackets too.
_CODE = re.compile(
    r"""
      (?:[A-Za-z_]\w*+(?:\??\.|::))*+ (?:[A-Za-z_]\w*+)? [(\[{]  # a call, an index or a literal
      (?: [)\]}](?![\w!@\#$%]) | ["'\s] | $ | [A-Za-z_]++[,.=(]
        | (?:[A-Za-z_]++|\d\d?) [)\]}] (?![^.,;)\s]) )
    | f["'] | [|>]-?$
    | (?:self|this|os|process|settings|config|env|args|req|request|user|var)\.[A-Za-z_.]++ (?!\w)
    | (?<==\ ) [a-z]++ (?:[._][A-Za-z]++|[A-Z][a-z]++)++ (?![^\s:;,)])  # a variable after ` = `
    | (?<==\ ) (?i:pwd|secret|token|key) (?!\S)
    | [A-Za-z_.]{0,40} (?i:pass|pwd|secret|token|key) [A-Za-z_]{0,40} (?=[,)]|;\s*$)  # an argument
    | (?i:none|null|nil|true|false|undefined|str|string|int|bytes|bool|text|await|new)
      (?![^\s,;)}\]])
    """,
    re.VERBOSE | re.MULTILINE,
)
_END_OF_CLAUSE = re.compile(r"[.,;!]|[ \t]*(?:$|\\n|\r|#)| and\b", re.MULTILINE)
_MADE_UP = re.compile(r"\d|\w[@#$%^&*!]\w|[a-z][A-Z]{2}|^[A-Za-z]{16}")
_NO_PASSPHRASE = re.compile(r"[=(){}<>|]|[,.;!?] |\b(?:the|is|and|or|to|for|a|must|not|if)\b")
_LONGEST_CODE = 200
_SHORTEST = 3


def is_stand_in(text: str) -> bool:
    """Such as `${DB_PASSWORD}` or `<your key>`."""
    return _STAND_IN.fullmatch(text) is not None


@dataclass(frozen=True, slots=True)
class LabelledText:
    span: tuple[int, int]
    text: str
    is_quoted: bool
    ends_clause: bool

    @classmethod
    def read(cls, match: re.Match[str]) -> Self | None:
        """What the `VALUE` of a match holds, unless it is code or a stand-in."""
        is_quoted = match["quoted"] is not None
        group = "quoted" if is_quoted else "bare"
        start = match.start(group)
        text = match[group] if is_quoted else _without_closing_marks(match[group])
        if len(text) < _SHORTEST or is_stand_in(match[group]) or is_stand_in(text):
            return None
        if not is_quoted and _CODE.match(match.string, start, start + _LONGEST_CODE):
            return None
        end = start + len(text)
        return cls((start, end), text, is_quoted, bool(_END_OF_CLAUSE.match(match.string, end)))

    @property
    def is_word(self) -> bool:
        return all(map(is_ordinary, re.split("[ '-]", self.text.rstrip("!"))))

    @property
    def looks_made_up(self) -> bool:
        return len(self.text) >= SHORTEST_TOKEN and bool(_MADE_UP.search(self.text))


def is_secret_value(text: str, start: int, end: int, is_quoted: bool, may_be_words: bool) -> bool:
    """Whether all of what stands under a secret's label is one, and no code, remark or stand-in."""
    value = LabelledText((start, end), text[start:end], is_quoted, ends_clause=True)
    if len(value.text) < _SHORTEST or is_stand_in(value.text):
        return False
    is_spaced = " " in value.text
    if not is_quoted and (
        _CODE.match(text, start, start + _LONGEST_CODE)
        or (is_spaced and (text.endswith(" = ", 0, start) or _NO_PASSPHRASE.search(value.text)))
        or (value.text.isalpha() and text.endswith(" = ", 0, start))
    ):
        return False
    if may_be_words:
        is_sentence = is_spaced and not is_quoted and not text.endswith("=", 0, start)
        return not (is_sentence and _REMARK.fullmatch(value.text.split()[0]))
    return not is_spaced and value.looks_made_up and not value.text.isdigit()


def _without_closing_marks(value: str) -> str:
    """What ends the sentence or the call is not part of the password, unless it opened in it."""
    closers = "".join(pair[1] for pair in ("()", "[]", "{}") if pair[0] not in value)
    return value.rstrip(".,;:?\"'`" + closers)


# The name of each group is the name of its rule.
_IN_PLACE = CUES.compile(
    r"""
      :// [^\s:/@]{0,128} : (?!\d+/) (?P<url>(?:(?!["'][,:}\]])[^\s<>]){1,256}) @ (?=[\w\[])
    | B(?:earer|asic)\ (?P<header>(?=[\w.~+/-]{0,64}[\d=]|\w+[a-z][A-Z])[\w.~+/-]{8,}=*)
    | Authorization\W{1,6}[A-Za-z]{3,10}\ (?P<scheme>[\w.~+/-]{8,}=*)
    | Cookie:\ (?P<cookie>[\w.-]{1,64}=[^\n"']{4,})
    | curl\ [^\n]{0,200}?(?:-u|--user)\ ?["']?[\w.@-]{1,64}:(?P<curl>[^\s"']+)
    | mysql\w{0,8}\ [^\n]{0,200}?(?<=\ )-p["']?(?P<mysql>[^\s"']+)
    | (?:sshpass|(?:docker|podman|az|oc|registry)\ login|mongo\w{0,7})
      \ (?:[^\n]{0,200}?\ )?-p\ ["']?(?P<flag>[^\s"']+)
    | (?:redis-cli\ (?:[^\n]{0,200}?\ )?-a|(?:sqlcmd|ipmitool|unzip|bcp)\ (?:[^\n]{0,200}?\ )?-P
        |ldap\w{3,7}\ (?:[^\n]{0,200}?\ )?-w|requirepass|masterauth
        |ConvertTo-SecureString|-(?:store|key)pass)
      \ ["']?(?P<option>[^\s"']+)
    | (?:auth|Auth|login|Credentials?)\ ?=?\ ?\((?:\\?"[^"\n]{1,64}"|'[^'\n]{1,64}'|\w{1,32}),\ ?
      (?P<quote>\\?["'])(?P<pair>[^\n]{3,256}?)(?=(?P=quote))
    | @[\w.-]{4,64}["'],\ ?["'](?P<after_email>(?=[^\s"']*\d)(?=[^\s"']*[!\#$%&*])[^\s"']{8,64})["']
    | (?:alarm|door|gate|lock|safe|entry)\ code\ (?:is\ )?(?P<door>\d{4,8})
    | :(?:\d{4,5}|\*):[\w*-]{1,64}:[\w*.@-]{1,64}:(?P<pgpass>(?:(?!\\n)[^\s"]){3,256}+)(?!\ \w)
    | (?:IDENTIFIED\ BY|identified\ by)\ ["'](?P<sql>[^\s"']+)
    """,
    re.VERBOSE,
)


class CredentialRecognizer(Recognizer):
    kinds = ("secret",)

    def find(self, scan: Scan) -> Iterator[Finding]:
        for match in scan.matches(_IN_PLACE):
            place = str(match.lastgroup)
            if not is_stand_in(match[place]):
                yield Finding(*match.span(place), "secret", f"secret.{place}")


_PASSWORDS = "|".join(word for word in listed_words(PASSWORD) if len(word.encode()) > len("pwd"))
_LABEL = CUES.compile(
    rf"""
    (?:
        (?P<password> {_PASSWORDS} | pass[ _-](?:word|phrase|code) | mot\ de\ passe
                    | (?<![a-z])(?:pwd?|psk)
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
    (?P<sign> [ \t]{{0,24}} (?:=>|:=|={{1,3}}|:(?:-(?=[^\s}}]+\}}))?) (?:\*\*(?=\ ))? [ \t]{{0,24}}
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
_NEXT_PAIR = re.compile(r"[a-z_]{3,}=\w")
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
    if not match or not (value := LabelledText.read(match)):
        return None
    if _is_variable(match, value):
        return None
    is_spaced = match["sign"].strip() in ("", "-")
    if is_spaced and not stands_before(_FLAG, label.string, label.start()):
        is_secret = value.looks_made_up and (bool(label["password"]) or not value.text.isdigit())
        is_secret &= not _NEXT_PAIR.match(value.text)
    elif label["password"]:
        is_prose = match["sign"].strip() == ":" and value.is_word and not value.ends_clause
        is_secret = value.is_quoted or not is_prose
    else:
        is_secret = value.looks_made_up or (value.is_quoted and not value.is_word)
        is_secret &= len(value.text) >= SHORTEST_TOKEN
    return value.span if is_secret else None


def _is_variable(match: re.Match[str], value: LabelledText) -> bool:
    """Settings files start at the margin; an indented `password = answer` is a statement."""
    is_bare_name = not value.is_quoted and value.text.isalpha() and match["sign"] == " = "
    return is_bare_name and stands_before(_STATEMENT, match.string, match.start())


def _stated_value(label: re.Match[str]) -> tuple[int, int] | None:
    """`The password for the VPN is x`, but not `the password is wrong`."""
    match = _STATED.match(label.string, label.end())
    if not match or not (value := LabelledText.read(match)):
        return None
    if label["password"] and (value.is_quoted or not value.is_word):
        return value.span
    if label["password"] and value.ends_clause and not _REMARK.fullmatch(value.text):
        return value.span
    return value.span if value.looks_made_up else None
