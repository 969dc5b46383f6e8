"""Keys and tokens that their own shape gives away."""

import re
import string
from collections.abc import Iterator

from coatcheck.masking.detection.runs import Runs
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.recognizers.base import Recognizer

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
_TOKEN = re.compile(r"[A-Za-z0-9_+/-]{24,}={0,2}")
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
