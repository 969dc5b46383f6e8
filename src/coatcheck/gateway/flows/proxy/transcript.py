"""Restoring the texts of one reply, and keeping what the next turn will need of them."""

import re
from typing import Protocol

from coatcheck.gateway.dialects.shapes import Leaf
from coatcheck.gateway.flows.proxy.memory import Entry, Memory, gist_of, key_anywhere
from coatcheck.gateway.flows.proxy.sent import Sent
from coatcheck.masking.restoring.spellings import Mention, mention_pattern
from coatcheck.prompts.answer_writer import AnswerWriter
from coatcheck.prompts.json_writer import JsonWriter

_MOST_RESULTS = 1000
# Every spelling of a placeholder has this. Other text, such as a generated image, is skipped.
_JOINT = re.compile(r"(?:_|;|%5[fF])[0-9]|\\")


class Writer(Protocol):
    def feed(self, piece: str) -> str: ...

    def flush(self) -> str: ...


class _Unchanged:
    def feed(self, piece: str) -> str:
        return piece

    def flush(self) -> str:
        return ""


class Transcript:
    def __init__(self, sent: Sent) -> None:
        self.sent = sent
        self.handles: set[str] = set()
        self._writers: list[AnswerWriter] = []
        self._restored: dict[tuple[str, Leaf, str], str] = {}
        self._masked: dict[bytes, str] = {}

    @property
    def warnings(self) -> list[str]:
        of_reply = (warning for writer in self._writers for warning in writer.warnings)
        return list(dict.fromkeys([*self.sent.warnings, *of_reply]))

    @property
    def masked_text(self) -> str:
        return "\n".join(self._masked.values())

    def writer(self, leaf: Leaf, tool: str) -> Writer:
        outline = self.sent.outline
        if leaf is Leaf.SIGNED:
            return _Unchanged()
        if leaf is Leaf.ARGUMENTS:
            schema = outline.tool_schemas.get(self.sent.aliases.get(tool, tool))
            return JsonWriter(self._code_writer, self.sent.values, schema)
        if leaf is Leaf.ANSWER and outline.answers_in_json:
            return JsonWriter(self._code_writer, self.sent.values, outline.answer_schema)
        return self._code_writer() if leaf is Leaf.CODE else self._text_writer(is_code=False)

    def restore(self, masked: str, leaf: Leaf, tool: str = "") -> str:
        """A whole text, exactly as its stream is restored."""
        is_json = leaf is Leaf.ARGUMENTS or self.sent.outline.answers_in_json
        if not (is_json or _JOINT.search(masked)):
            return masked
        if (masked, leaf, tool) not in self._restored:
            writer = self.writer(leaf, tool)
            self._restored[masked, leaf, tool] = writer.feed(masked) + writer.flush()
        return self._restored[masked, leaf, tool]

    def note(self, masked: str, restored: str, *, is_tree: bool = False) -> None:
        """If the client sends `restored` back, the provider gets `masked`."""
        if masked:
            self._masked[gist_of(restored, is_tree=is_tree)] = masked

    def save_handles(self, memory: Memory) -> None:
        sent, results = self.sent, sorted(self.sent.results | self._results)
        held = Entry("", list(sent.values), sorted(sent.own_words), results)
        memory.hold(self.handles, held._replace(policy_version=sent.policy.version))

    def save(self, memory: Memory) -> None:
        position, results, entries = self.sent.position, sorted(self._results), {}
        for gist, masked in self._masked.items():
            entry = Entry(masked, self._placeholders_in(masked))
            entries[position.key_of_reply(gist)] = entry
            if entry.placeholders:
                anywhere = key_anywhere(self.sent.policy.version, gist)
                entries[anywhere] = entry._replace(results=results)
        if results:  # An answer may be asked for twice, and the client may keep either.
            key = position.key_of_results
            former = memory.recall([key]).get(key, Entry()).results
            entries[key] = Entry(results=[*results, *former][:_MOST_RESULTS])
        memory.remember(entries)
        self.save_handles(memory)

    @property
    def _results(self) -> set[tuple[str, ...]]:
        return {
            (figure.value.removeprefix("-"), figure.currency or "")
            for writer in self._writers
            for calculation in writer.calculations
            for figure in calculation.figures
        }

    def _placeholders_in(self, masked: str) -> list[str]:
        matches = mention_pattern(self.sent.policy.kinds).finditer(masked)
        return sorted(
            {Mention.of(match).placeholder for match in matches} & self.sent.values.keys()
        )

    def _code_writer(self) -> AnswerWriter:
        return self._text_writer(is_code=True)

    def _text_writer(self, *, is_code: bool) -> AnswerWriter:
        sent = self.sent
        own_words = () if is_code else sent.own_words
        self._writers.append(
            AnswerWriter(
                sent.values, own_words, sent.policy, {}, is_code=is_code, keeps_templates=True
            )
        )
        return self._writers[-1]
