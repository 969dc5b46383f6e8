"""Restoring a model's reply as it streams. The result is the same however the stream is cut.

| A placeholder that stands         | becomes                                          |
| in text copied from the request   | exactly what stood there                         |
| in prose                          | the value as written                             |
| in code or a tool's arguments     | a plain number, or a string escaped for its place |
| in a link that the model composed | nothing: it stays masked                         |
"""

import re
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from urllib.parse import urlsplit

import regex

from coatcheck.masking.policy import Policy
from coatcheck.masking.restoring.copies import REACH, Copies
from coatcheck.masking.restoring.places import Surroundings, WrittenLink, escaped, holds_link
from coatcheck.masking.restoring.spellings import Respelling, listed, lookalikes, mention_pattern
from coatcheck.masking.values import MONEY_KINDS, Value, kinds_of

_NOT_SENT = "Left as written, because the request did not hold it and the model may have made it up"
_DAMAGED = "Left as written, because the model changed it too much to be sure"
_IN_LINK = "Left masked, because it stands in a link that could carry the value away"
_UNESCAPED = "Restored, but it holds a quote that may end the string in which it stands"
_GROUPED = "Restored into code as it was written, because its value as a number is not known"
_QUOTES = re.compile("[\"'`]")
# Each opens a link only before a slash, as `places` knows.
_HOSTS = ("ip", "email")
_LONGEST_LINK = 2000
_AFTER_HOST = re.compile(r"(?:https?://)?[a-z0-9.-]+(?::[0-9]+)?[/?]", re.I)
_FENCES_LANGUAGE = re.compile(r"([a-z]{1,12})\n")


@dataclass(slots=True)
class _Spot:
    """A placeholder whose form depends on what follows it."""

    mention: Respelling
    before: str
    composed: str | None
    """Its form if it is no copy. None if no form is safe."""
    link: WrittenLink | None
    reach: int
    """Into its link."""
    after: str = ""

    @property
    def is_decided(self) -> bool:
        if self.link and not self.link.is_ended and len(self.link.text) <= _LONGEST_LINK:
            return False
        return len(self.after) >= REACH or "\n" in self.after


class ReplyRestorer:
    """Restores only what its request sent, and holds back only what it must."""

    def __init__(
        self,
        values: Mapping[str, Value],
        request_texts: Iterable[str],
        policy: Policy,
        copies: Copies | None = None,
        *,
        is_code: bool = False,
        hint: str = "",
    ) -> None:
        """Without `copies`, a person reads the reply, its code too. `is_code`: a program reads
        all of it, as the argument that `hint` names."""
        self._values = values
        self._link_hosts = policy.link_hosts
        self._copies = copies or Copies()
        self._is_for_programs = copies is not None
        self._hint = hint if is_code else None
        kinds = policy.kinds | kinds_of(values)
        self._pattern = mention_pattern(kinds, with_quotes=self._copies.has_numbers)
        # `amount_1` in a reply is the user's own word if the request held it.
        self._own_words = {w for text in request_texts for w in lookalikes(text, kinds)}
        self._surroundings = Surroundings(is_code=is_code)
        self._previous = " "
        self._held = ""
        self._output: deque[str | _Spot] = deque()
        self._near: list[_Spot] = []
        self._flagged: dict[str, dict[str, None]] = {}

    @property
    def warnings(self) -> list[str]:
        return [f"{reason}: {listed(names)}." for reason, names in self._flagged.items()]

    @property
    def may_reveal(self) -> bool:
        """Whether a private value may be written at this point of the reply."""
        link = self._surroundings.link()
        return link is None or self._is_trusted(link)

    @property
    def in_code(self) -> bool:
        return self._surroundings.in_code

    def placeholders_in(self, text: str) -> list[str]:
        """Those that the text has at this point of the reply, and that the user did not type."""
        return [
            mention.placeholder
            for mention in map(Respelling.of, self._pattern.finditer(text))
            if not (self._is_plain_word(mention) or mention.is_damaged or self._is_typed(mention))
        ]

    def feed(self, piece: str) -> str:
        return self._restore(self._held + piece, is_last=False)

    def flush(self) -> str:
        return self._restore(self._held, is_last=True)

    def insert(self, text: str) -> str:
        """Put local text into the reply, after a `flush`. It is never scanned for placeholders."""
        written = self._in_code(text) if self._is_for_programs and self.in_code else text
        if written is None:
            self._flag("a result", _UNESCAPED)
        self._previous = " "
        self._surroundings.read(_QUOTES.sub("", text))
        return written or text

    def _restore(self, masked: str, *, is_last: bool) -> str:
        # The character before decides whether a bare `amount_1` starts a word.
        text, cursor = self._previous + masked, 1
        decided = len(text)
        while match := self._pattern.search(text, cursor, partial=not is_last, concurrent=False):
            if not is_last and match.end() == len(text):
                decided = match.start()
                break
            self._put(text[cursor : match.start()])
            self._meet(match)
            cursor = match.end()
        self._put(text[cursor:decided])
        self._previous, self._held = text[decided - 1], text[decided:]
        written = []
        while self._output:
            first = self._output[0]
            if not (isinstance(first, str) or is_last or first.is_decided):
                break
            self._output.popleft()
            written.append(first if isinstance(first, str) else self._decide(first))
        return "".join(written)

    def _put(self, masked: str, output: str | _Spot | None = None) -> None:
        if not masked:
            return
        self._surroundings.read(masked)
        for spot in self._near:
            spot.after += masked[:REACH]
        self._near = [spot for spot in self._near if len(spot.after) < REACH]
        self._output.append(masked if output is None else output)
        if isinstance(output, _Spot):
            self._near.append(output)

    def _meet(self, match: regex.Match[str]) -> None:
        mention, quotes = Respelling.of(match), match.groupdict()
        lead, tail = quotes.get("lead") or "", quotes.get("tail") or ""
        before = self._surroundings.recent + lead
        is_value = tail.endswith('"') and self.may_reveal
        if is_value and (number := self._copies.number_for(mention.placeholder, before)):
            self._put(match[0], number)
            return
        if mention.written == f"\\{mention.placeholder}" and self._is_plain_word(mention):
            lead, mention = "\\", mention.exact  # It parts a path, and escapes nothing.
        self._put(lead)
        if reason := self._reason_to_leave(mention):
            self._flag(mention.placeholder, reason)
        if reason is None:
            restored = self._spot_for(mention)
            self._put(mention.placeholder, restored)
        else:
            self._put(mention.written)
        self._put(tail)

    def _reason_to_leave(self, mention: Respelling) -> str | None:
        """Empty if it is ordinary text."""
        if self._is_plain_word(mention) or self._is_typed(mention):
            return ""
        if mention.is_damaged:
            return _DAMAGED
        return None if mention.placeholder in self._values else _NOT_SENT

    def _spot_for(self, mention: Respelling) -> str | _Spot:
        placeholder, place = mention.placeholder, self._surroundings
        value, link = self._values[placeholder], place.link()
        is_whole_link = value.kind == "url" and link and not link.text
        guarded = link if link and not (is_whole_link or self._is_trusted(link)) else None
        if value.kind == "url" or (value.kind not in _HOSTS and holds_link(f"{value.text}/")):
            place.start_link()
        composed: str | None = mention.escape(value.text)
        if self._is_for_programs and self.in_code:
            plain = f"{value.money.value:f}" if value.money else value.text
            composed = self._in_code(plain)
            if value.kind in MONEY_KINDS and "," in plain:
                composed = None
        is_same = composed == mention.escape(value.text) and not self._copies.is_respelt(
            placeholder
        )
        if is_same and not guarded:
            return mention.escape(value.text)
        reach = len(guarded.text + placeholder) if guarded else 0
        return _Spot(mention, place.recent, composed, guarded, reach)

    def _decide(self, spot: _Spot) -> str:
        mention, link, copies = spot.mention, spot.link, self._copies
        placeholder, value = mention.placeholder, self._values[mention.placeholder]
        if link and (len(link.text) > _LONGEST_LINK or not copies.holds_link(link, spot.reach)):
            self._flag(placeholder, _IN_LINK)
            return mention.written
        if raw := copies.raw_for(placeholder, spot.before):
            return raw
        if mention.is_exact and (link or copies.find(placeholder, spot.before, spot.after)):
            return value.text
        if spot.composed is None:
            self._flag(placeholder, _GROUPED if value.kind in MONEY_KINDS else _UNESCAPED)
        return spot.composed or value.text

    def _in_code(self, text: str) -> str | None:
        code, hint = self._surroundings.recent, self._hint
        if hint is None:
            fence = _FENCES_LANGUAGE.match(code)
            hint, code = (fence[1], code[fence.end() :]) if fence else ("", code)
        return escaped(text, code, hint)

    def _is_trusted(self, link: WrittenLink) -> bool:
        """Whether its host is one that the policy names, and nothing can change that any more."""
        first, _, _ = link.text.partition("?")
        start = self._values[first].text + "?" if first in self._values else link.text
        host = self._link_hosts and _AFTER_HOST.match(start)
        return bool(host and urlsplit(f"//{host[0].split('//')[-1]}").hostname in self._link_hosts)

    def _is_plain_word(self, mention: Respelling) -> bool:
        return not mention.is_exact and (self.in_code or mention.written in self._own_words)

    def _is_typed(self, mention: Respelling) -> bool:
        value = self._values.get(mention.placeholder)
        return value is not None and value.text == mention.placeholder

    def _flag(self, name: str, reason: str) -> None:
        self._flagged.setdefault(reason, {})[name] = None
