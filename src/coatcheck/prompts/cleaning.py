"""Takes the noise of a retrieval log off messages, before they are masked.

Each pattern is narrow on purpose. Noise that stays costs a few tokens and is masked like any
text; an amount or a date that is taken for noise makes an answer wrong.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

_DAY = r"(?: \d{4}[-/]\d\d[-/]\d\d | \d\d[-/.](?:\d\d|[A-Z][a-z]{2})[-/.]\d{2,4} )"
_CLOCK = r"\d\d:\d\d:\d\d"
_ZONE = r"(?: Z | [ ]?[-+]\d\d:?\d\d | [ ](?:UTC|[AP]M) )?"
_TIME = rf"(?: {_DAY}[ T] )? {_CLOCK} (?: [.,]\d{{1,9}} )? {_ZONE}"
_STAMP = rf"(?: \[[ ]?{_TIME}[ ]?\] | {_TIME} )"
_FINE_TIME = rf"{_DAY}[ T]{_CLOCK} [.,]\d{{3,9}} {_ZONE}"
_FINE_STAMP = rf"(?: \[[ ]?{_FINE_TIME}[ ]?\] | {_FINE_TIME} )"
# Only a logger puts milliseconds in brackets or after a comma, so this needs no level beside it.
_LOGGERS_STAMP = rf"(?: \[[ ]?{_FINE_TIME}[ ]?\] | {_DAY}[ ]{_CLOCK},\d{{3}} )"

_LEVEL_NAME = r"(?: TRACE | DEBUG | INFO | WARNING | WARN | ERROR | CRITICAL )"
_LEVEL = rf"(?: \[[ ]?(?i:{_LEVEL_NAME})[ ]{{0,8}}\] | {_LEVEL_NAME} (?=[\s:|]|$) )"
_GAP = r"[ \t]{1,12}"
_BAR = rf"{_GAP} [-|] (?: {_GAP} | $ )"
_JOIN = rf"(?: {_BAR} | :[ ]? | {_GAP} | (?<=\]) )"

_PLACE_IN_CODE = r"(?: :[\w<>]{1,40} ){0,2}"
_NOT_A_LOGGER = r"(?: distance | similarity | score | type | query ) \b"
_LOGGER = rf"(?!{_NOT_A_LOGGER}) (?: [a-z_][\w.]{{0,60}} | Main[A-Z][a-z]+ ) {_PLACE_IN_CODE}"
_BRACKETED_LOGGER = rf"(?: \[{_LOGGER}\] | \{{{_LOGGER}\}} )"
_ANY_LOGGER = rf"(?: [A-Za-z_][\w.-]{{0,60}} {_PLACE_IN_CODE} | {_BRACKETED_LOGGER} )"
_LINE_NUMBER = rf"\d{{1,6}} (?: {_BAR} | {_GAP} )"

_LEVEL_END = rf"(?: {_BAR} | [ ]?:[ ]? | {_GAP} | $ )"
_LEVEL_THEN_LOGGER = rf"""
    {_LEVEL} (?:
        {_BAR} (?: {_LOGGER} {_BAR} ){{1,2}}
      | (?: {_BAR} | {_GAP} )? {_BRACKETED_LOGGER} {_LEVEL_END}
      | {_GAP} (?: in[ ] )? {_LOGGER} (?: :(?:[ ]|$) | {_BAR} )
      | {_GAP} (?: root | __main__ ) (?: {_GAP} | $ )
      | : [a-z_][\w.]{{0,60}} :
    )"""

LOG_PREFIX = re.compile(
    rf"""[ \t]{{0,12}} (?:
        # [ 2025-11-15 20:56:06,558 ] 58 root - INFO -
        {_STAMP} {_JOIN} (?:{_LINE_NUMBER})? (?: {_ANY_LOGGER} {_BAR} ){{1,3}}
            (?:{_LINE_NUMBER})? {_LEVEL} {_LEVEL_END}
        # 2025-11-15 20:56:06,558 app.search INFO
      | {_FINE_STAMP} {_JOIN} (?:{_LINE_NUMBER})? (?: {_LOGGER} | {_BRACKETED_LOGGER} ) {_JOIN}
            {_LEVEL} {_LEVEL_END}
        # 2025-11-15 20:56:06 INFO app.search:
      | {_STAMP} {_JOIN} (?:{_LINE_NUMBER})? (?: {_LEVEL_THEN_LOGGER} | {_LEVEL} {_LEVEL_END} )
        # INFO 2025-11-15 20:56:06,558
      | {_LEVEL} {_JOIN} {_FINE_STAMP} {_LEVEL_END} (?: {_LOGGER} {_BAR} )?
      | {_LOGGERS_STAMP} (?: {_BAR} | :?{_GAP} | $ ) (?: (?:{_LINE_NUMBER})? root {_BAR} )?
        # INFO:root:
      | {_LEVEL_NAME} : [a-z_][\w.]{{0,60}} :
        # 58 root - INFO -
      | (?: (?:{_LINE_NUMBER})? root | {_LOGGER} ) {_BAR} {_LEVEL} (?: {_BAR} | $ )
        # A bank may well begin with "WARNING -" or "INFO:", but not with these.
      | (?: INFO | DEBUG ) {_BAR} (?: root {_BAR} )?
      | \[ (?: INFO | DEBUG ) \] (?: {_GAP} | $ )
    )""",
    re.VERBOSE,
)

_SCORE_NAME = r"(?: (?:l2|cosine|faiss)[ _] )? (?: distance | similarity (?:[ _]score)? )"
_IS = r"[ ]?[:=][ ]{0,4}"
# Three decimals and no unit: the length of a journey is not written so.
_SCORE = rf"{_SCORE_NAME} {_IS} -?\d{{1,3}}\.\d{{3,20}} (?: e-\d\d? )?"
_TYPE_NAME = r"(?: transaction(?:al)? | general | reminder | promotion(?:al)? | personal | otp )"
_TYPE = rf"(?: (?:message|msg|sms)[ _] )? type {_IS} {_TYPE_NAME}"
_LABEL = rf"(?: {_SCORE} | {_TYPE} )"
_BRACKETED_LABEL = (
    rf"(?: [(\[] {_LABEL} (?: ,[ ]?{_LABEL} )? [)\]] | \[ (?:transaction|general|reminder) \] )"
)
_RANK = r"""(?: (?: rank | result | match | hit | (?:retrieved[ ])? (?:message|document|doc) )
    :?[ ]?\#?\d{1,3} )"""
_FLAGS = re.VERBOSE | re.IGNORECASE

LEADING_LABEL = re.compile(
    rf"{_BRACKETED_LABEL} :?[ ]* | {_LABEL} (?: [ ]?[|,;][ ]* | [ ]-[ ] | $ | [ ](?=SMS[ ]from) )",
    _FLAGS,
)
TRAILING_LABEL = re.compile(
    rf"(?: [ ]?{_BRACKETED_LABEL} | (?: [ ]?[|,;] | [ ]- )? [ ]{_SCORE} | [ ]?\|[ ]?{_TYPE} ) $",
    _FLAGS,
)
RANK_LABEL = re.compile(
    rf"""
        (?: -{{2,9}}[ ] )? {_RANK} (?: [ ]{_BRACKETED_LABEL} )?
            (?: [ ]?[:|,.)-](?:[ ]+|$) | [ ]-{{2,9}}$ | $ )
      | retrieved (?: [ ](?:message|sms|text) )? :[ ]*
      | (?: \d{{1,3}}[.)] | \[\d{{1,3}}\] | \#\d{{1,3}} | message: | text: ) [ ]+ (?=SMS[ ]from)
    """,
    _FLAGS,
)
# These are known for noise only when they are all that a log record says.
BOOKKEEPING = re.compile(
    rf"""
        (?: {_SCORE_NAME} {_IS} -?\d+ (?:\.\d+)? | score {_IS} -?\d\.\d+ ) (?: e-\d+ )?
      | {_TYPE_NAME} | (?: message[ _]type | category ) {_IS} \w+
      | (?: retrieved | found | top ) [ ] (?: top[ ] )? (?: \d+[ ] )? (?: \w+[ ] )?
            (?: messages? | results? | matches | documents? ) (?: [ ]for\b.* | [ .:]* )
      | (?: (?:user|search)[ ] )? query: .* | searching[ ]for\b .*
      | (?: load(?:ing|ed) | buil(?:ding|t) ) [ ] (?: \S+[ ] ){{0,3}}
            (?: faiss | index | model | embeddings | SentenceTransformer ) \b .*
      | [-=*_ ]{{3,}}
    """,
    _FLAGS,
)

_NOT_A_NAME = r"""(?i: about | regarding | re | on | at | for | says? | said | today | yesterday
    | (?:mon|tues|wednes|thurs|fri|satur|sun)day ) (?=[ :])"""
_WORD = r"[^\s:\d]{1,30}"
_SENDER = rf"""
    \+?\d[\d ()-]{{2,18}}\d (?<!\d{{4}}-\d\d-\d\d)      # a phone number or a short code
  | (?! (?i:rs|inr|usd)\.?\d | [$€£₹] | [\d.,/-]+: ) [^\s:]{{1,40}}  # AX-HDFCBK, N26, #sender_1
  | {_WORD} (?: [ ] (?!{_NOT_A_NAME}) {_WORD} ){{1,5}}  # State Bank of India
"""
ENVELOPE = re.compile(
    rf"(?i:SMS[ ]from) [ ] (?P<sender>{_SENDER}) [ ]? : (?! (?<=\d:)\d | // ) [ \t]*", re.VERBOSE
)


MAX_RECORD_LINES = 1_000
"""A log record ends here at the latest, so that memory stays bounded."""

_MAX_LABELS = 4
_MAX_LABEL_LENGTH = 120
_LINE_BREAK = re.compile(r"\r\n|[\r\n\v\f\x85\u2028\u2029]")
_INVISIBLE = re.compile(
    r"""
      \x1b\[[\d;]{0,20}m                                 # a terminal's colour code
    | [\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f]             # controls, but for tab and line breaks
    | [\u061c\u200e\u200f\u202a-\u202e\u2066-\u206f]     # direction marks
    | [\xad\u180e\u200b\u2060-\u2064\ufeff\ufff9-\ufffb] # no width; ZWJ and ZWNJ spell words
    | [\U000e0000-\U000e007f]                            # tags, which can hide a whole sentence
    """,
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class LoggedMessage:
    line: int
    """Where it starts, counted from 1."""
    text: str
    sender: str | None = None


def strip_noise(text: str) -> str:
    """One message without log prefixes, scores, type labels, envelope or invisible characters.

    Its own line breaks stay: they tell the masker where a name ends.
    """
    contents = (_read_line(line)[1] for line in _LINE_BREAK.split(text))
    kept = "\n".join(content for content in contents if content is not None)
    return _open_envelope(kept.strip())[1]


def starts_log_record(line: str) -> bool:
    return _read_line(line)[0]


def split_log(lines: Iterable[str]) -> Iterator[LoggedMessage]:
    """The messages of a raw retrieval log. Until a log prefix is seen, each line is one."""
    draft = _Draft()
    in_log = False
    for number, line in enumerate(lines, start=1):
        has_prefix, content = _read_line(line.rstrip("\r\n"))
        in_log = in_log or has_prefix
        sender, text = _open_envelope(content or "")
        is_boundary = has_prefix or not in_log or content is None
        if sender or (draft.lines and is_boundary) or len(draft.lines) >= MAX_RECORD_LINES:
            yield from draft.finished()
            draft = _Draft(number, sender) if sender else _Draft()
        if text or draft.lines:
            draft.start = draft.start or number
            draft.lines.append(text)
    yield from draft.finished()


@dataclass(slots=True)
class _Draft:
    start: int = 0
    sender: str | None = None
    lines: list[str] = field(default_factory=list)

    def finished(self) -> Iterator[LoggedMessage]:
        if self.lines:
            yield LoggedMessage(self.start, "\n".join(self.lines).strip(), self.sender)


def _read_line(line: str) -> tuple[bool, str | None]:
    """Whether the line starts a log record, and its content: None if it is nothing but noise."""
    # A log that was copied from a web page has no-break spaces.
    line = _INVISIBLE.sub("", line).replace("\xa0", " ").strip()
    if not line:
        return False, ""
    prefix = LOG_PREFIX.match(line)
    if prefix is None:
        return False, _without_labels(line, ranked=_is_ranked_envelope(line)) or None
    content = _without_labels(line[prefix.end() :].strip(), ranked=True)
    return True, content if content and not BOOKKEEPING.fullmatch(content) else None


def _is_ranked_envelope(line: str) -> bool:
    """Outside a log record, "Result 1:" is a label only if an envelope follows it."""
    rank = RANK_LABEL.match(line)
    return rank is not None and ENVELOPE.match(line, rank.end()) is not None


def _without_labels(content: str, *, ranked: bool) -> str:
    for _ in range(_MAX_LABELS):
        if label := LEADING_LABEL.match(content) or (ranked and RANK_LABEL.match(content)):
            content = content[label.end() :]
        elif label := TRAILING_LABEL.search(content, max(0, len(content) - _MAX_LABEL_LENGTH)):
            content = content[: label.start()]
        else:
            break
    return content.strip()


def _open_envelope(text: str) -> tuple[str | None, str]:
    envelope = ENVELOPE.match(text)
    if envelope is None:
        return None, text
    return envelope["sender"], text[envelope.end() :].strip()
