"""Takes the noise of a retrieval log off messages, before they are masked."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from coatcheck.prompts.log_noise import (
    BOOKKEEPING,
    ENVELOPE,
    LEADING_LABEL,
    LOG_PREFIX,
    RANK_LABEL,
    TRAILING_LABEL,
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
