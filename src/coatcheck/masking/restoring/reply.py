"""Restoring a model's reply as it streams."""

from collections.abc import Iterable, Mapping

from coatcheck.masking.placeholders import kind_of
from coatcheck.masking.policy.rules import Policy
from coatcheck.masking.restoring.exact import listed
from coatcheck.masking.restoring.spellings import Mention, lookalikes, mention_pattern
from coatcheck.masking.restoring.surroundings import Surroundings
from coatcheck.masking.values import Value

_NOT_SENT = "Left as written, because the request did not hold it and the model may have made it up"
_DAMAGED = "Left as written, because the model changed it too much to be sure"
_IN_LINK = "Left masked, because it stands in a link that could carry the value away"


class ReplyRestorer:
    """Restores only what its request sent, and holds back only what may still be a placeholder."""

    def __init__(
        self,
        values: Mapping[str, Value],
        request_texts: Iterable[str],
        policy: Policy,
        *,
        is_code: bool = False,
    ) -> None:
        """`is_code`: a program will read all of the reply, as it does a tool's arguments."""
        self._is_code = is_code
        self._values = values
        self._link_hosts = policy.link_hosts
        kinds = policy.kinds.union(map(kind_of, values))
        self._pattern = mention_pattern(kinds)
        # `amount_1` in a reply is the user's own word if the request held it.
        self._own_words = {w for text in request_texts for w in lookalikes(text, kinds)}
        self._surroundings = Surroundings()
        self._previous = " "
        self._held = ""
        self._left: dict[str, dict[str, None]] = {}

    @property
    def warnings(self) -> list[str]:
        return [f"{reason}: {listed(placeholders)}." for reason, placeholders in self._left.items()]

    @property
    def may_reveal(self) -> bool:
        """Whether a private value may be written at this point of the reply."""
        place = self._surroundings
        return not place.in_link or place.link_host in self._link_hosts

    @property
    def in_code(self) -> bool:
        return self._is_code or self._surroundings.in_code

    def holds_placeholder(self, text: str) -> bool:
        """Whether the text, at this point of the reply, has one that the user did not type."""
        return any(
            not (self._is_plain_word(mention) or mention.is_damaged)
            and (mention.placeholder not in self._values or not self._is_typed(mention))
            for mention in map(Mention.of, self._pattern.finditer(text))
        )

    def feed(self, piece: str) -> str:
        return self._restore(self._held + piece, is_last=False)

    def flush(self) -> str:
        return self._restore(self._held, is_last=True)

    def insert(self, text: str) -> str:
        """Put local text into the reply, after a `flush`. It is never scanned for placeholders."""
        self._previous = " "
        return self._emit(text)

    def _restore(self, masked: str, *, is_last: bool) -> str:
        # The character before decides whether a bare `amount_1` starts a word.
        text, cursor, output = self._previous + masked, 1, []
        decided = len(text)
        while match := self._pattern.search(text, cursor, partial=not is_last):
            if not is_last and match.end() == len(text):
                decided = match.start()
                break
            output.append(self._emit(text[cursor : match.start()]))
            output.append(self._emit(self._value_of(Mention.of(match))))
            cursor = match.end()
        output.append(self._emit(text[cursor:decided]))
        self._previous, self._held = text[decided - 1], text[decided:]
        return "".join(output)

    def _emit(self, text: str) -> str:
        self._surroundings.read(text)
        return text

    def _value_of(self, mention: Mention) -> str:
        if self._is_plain_word(mention):
            return mention.written
        if mention.is_damaged:
            return self._leave(mention, _DAMAGED)
        value = self._values.get(mention.placeholder)
        if value is None:
            return self._leave(mention, _NOT_SENT)
        if self._is_typed(mention):
            return mention.written
        is_whole_link = value.kind == "url" and self._surroundings.at_link_start
        if not (self.may_reveal or is_whole_link):
            return self._leave(mention, _IN_LINK)
        if value.kind == "url":
            self._surroundings.start_link()
        return mention.escape(value.text)

    def _is_plain_word(self, mention: Mention) -> bool:
        return not mention.is_exact and (self.in_code or mention.written in self._own_words)

    def _is_typed(self, mention: Mention) -> bool:
        return self._values[mention.placeholder].text == mention.placeholder

    def _leave(self, mention: Mention, reason: str) -> str:
        self._left.setdefault(reason, {})[mention.placeholder] = None
        return mention.written
