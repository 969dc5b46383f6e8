"""Masking a request's new text, and filling its outline."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from coatcheck.errors import Blocked, InvalidInput, TooLarge
from coatcheck.gateway.dialects.shapes import Leaf
from coatcheck.gateway.egress.outbound import Verbatim
from coatcheck.gateway.proxy.history import Recalled, Replay
from coatcheck.gateway.proxy.outline import (
    Outline,
    SignedBlock,
    Slot,
    is_encoded_media,
    note_for,
    refusal_of,
)
from coatcheck.gateway.proxy.passages import Edit, Passage, detect, edited
from coatcheck.masking.detection.detector import MAX_CHARACTERS, Detector
from coatcheck.masking.detection.echo import Sought
from coatcheck.masking.detection.scan import Context
from coatcheck.masking.masker import Masker
from coatcheck.masking.policy import MediaRule, Policy
from coatcheck.masking.restoring.copies import Copies, Respelt
from coatcheck.masking.restoring.spellings import lookalikes
from coatcheck.masking.values import PLACEHOLDER, Finding, Masked, Value, exact_pattern
from coatcheck.masking.vault import Vault

MOST_PASSAGES = 50_000
MOST_VALUES = 50_000
ENCODED_MEDIA = "encoded data"

# A stop string of "2." would turn `#amount_12.` into `#amount_1`.
_CUTS_PLACEHOLDERS = re.compile(r"[0-9]{1,3}(?![0-9])|(?:#[a-z]*_?|[a-z]*_)\Z|_[0-9]")


@dataclass(frozen=True, slots=True, repr=False)
class ScannedRequest:
    """The slow, read-only half of masking."""

    sources: dict[Slot, str]
    findings: dict[Passage, list[Finding]]

    @classmethod
    def of(
        cls, recalled: Recalled, detector: Detector, context: Context, also: Sequence[Value] = ()
    ) -> "ScannedRequest":
        sources = {
            slot: slot.source() if slot.source else slot.text
            for slot in recalled.new
            if not (slot.block and slot.block.signature in recalled.stale_signatures)
        }
        passages: dict[Passage, None] = {}

        def collect(passage: Passage) -> list[Edit]:
            if not is_encoded_media(passage.text):
                passages[passage] = None
            return []

        for slot, source in sources.items():
            slot.edits(source, collect)
        if len(passages) > MOST_PASSAGES or sum(len(p.text) for p in passages) > MAX_CHARACTERS:
            raise TooLarge(
                f"A request's new text may have {MAX_CHARACTERS:,} characters, in "
                f"{MOST_PASSAGES:,} different strings and numbers. Send it in smaller parts."
            )
        findings = detect(detector, context, passages, [*recalled.earlier, *map(Sought, also)])
        if sum(map(len, findings.values())) > MOST_VALUES:
            values = {p.text[f.start : f.end] for p, found in findings.items() for f in found}
            if len(values) > MOST_VALUES:
                raise TooLarge(
                    f"A request's new text may hold {MOST_VALUES:,} different private values. "
                    "Send it in smaller parts."
                )
        return cls(sources, findings)


class MaskedRequest:
    """The quick half, which gives out placeholders. The vault is left unsaved."""

    def __init__(
        self, recalled: Recalled, scanned: ScannedRequest, vault: Vault, policy: Policy
    ) -> None:
        self._scanned = scanned
        self.vault = vault
        self._policy = policy
        self._placeholder = exact_pattern(policy.kinds)
        self._masker = Masker(vault, policy)
        vault.introduce(sought.value for sought in recalled.earlier if scanned.findings)
        self._stale = set(recalled.stale_signatures)
        self.kinds: Counter[str] = Counter()
        self.has_dropped_thinking = False
        self.new = {slot: self._entry(slot, source) for slot, source in scanned.sources.items()}
        self.entries = recalled.replayed | self.new
        self.values = vault.values_of(p for entry in self.new.values() for p in entry.placeholders)

    def body(self, outline: Outline) -> dict[Any, Any]:
        return {self._fill(key): self._fill(node) for key, node in outline.tree.items()}

    @property
    def aliases(self) -> dict[str, str]:
        """The client's own name for each tool and key that was sent under another."""
        return {
            entry.masked[start:end]: original
            for slot, entry in self.entries.items()
            if slot.leaf is Leaf.NAME or slot.is_schema
            for start, end, original, _ in entry.respelt
        }

    def copies(self, outline: Outline, chained: Sequence[str]) -> Copies:
        """What a model wrote earlier was restored by the rules, and is so again."""
        own = (
            s for turn in outline.turns for s in turn.slots if not turn.is_models or s in self.new
        )
        entries = [*map(Replay, chained), *(self.entries[s] for s in own if s in self.entries)]
        return Copies(
            (entry.masked, [Respelt(*each) for each in entry.respelt]) for entry in entries
        )

    def append(
        self, slot: Slot, texts: Sequence[Masked], kinds: Counter[str], vault: Vault
    ) -> None:
        """Adds text of ours to a new slot. It is remembered, and replayed, with the slot's own."""
        entry, added = self.new[slot], "".join(f"\n\n{text}" for text in texts)
        found, own_words = self._placeholder.findall(added), lookalikes(added, self._policy.kinds)
        self.kinds.update(kinds)
        self.values |= vault.values_of(found)
        self.new[slot] = self.entries[slot] = entry._replace(
            masked=entry.masked + added,
            placeholders=sorted({*found, *entry.placeholders}),
            own_words=sorted({*own_words, *entry.own_words}),
        )

    def _entry(self, slot: Slot, source: str) -> Replay:
        if slot.leaf is Leaf.SIGNED:
            return self._unknown_thinking(slot)
        placeholders, own_words, media = set[str](), set[str](), list[Passage]()

        def mask(passage: Passage) -> list[Edit]:
            if passage not in self._scanned.findings:
                media.append(passage)
                return self._encoded_media(passage.text)
            masked = self._masker.mask(passage.text, self._scanned.findings[passage])
            self.kinds.update(span.kind for span in masked.spans)
            placeholders.update(self._placeholder.findall(masked.text))
            own_words.update(lookalikes(masked.text, self._policy.kinds))
            return [Edit(span.start, span.end, span.placeholder) for span in masked.spans]

        edits = slot.edits(source, mask)
        holds_media = bool(media) and self._policy.proxy.media is MediaRule.ALLOW
        entry = Replay(edited(source, edits), sorted(placeholders), sorted(own_words))
        return entry._replace(holds_media=holds_media, respelt=list(_respelt(source, edits)))

    def _encoded_media(self, text: str) -> list[Edit]:
        if self._policy.proxy.media is MediaRule.REFUSE:
            raise refusal_of(ENCODED_MEDIA)
        is_allowed = self._policy.proxy.media is MediaRule.ALLOW
        return [] if is_allowed else [Edit(0, len(text), note_for(ENCODED_MEDIA))]

    def _unknown_thinking(self, slot: Slot) -> Replay:
        """The provider reads it before it checks the signature, and any edit would break that."""
        if self._scanned.findings.get(Passage(slot.text), True):
            raise Blocked(
                "Nothing was sent: a thinking block that this gateway did not relay holds a "
                "private value, and masking would break its signature. Leave the block out."
            )
        mentioned = {match[0] for match in PLACEHOLDER.finditer(slot.text)}
        if slot.block and len(self.vault.values_of(mentioned)) < len(mentioned):
            self._stale.add(slot.block.signature)
        return Replay(slot.text)

    def is_dropped(self, block: object) -> bool:
        return isinstance(block, SignedBlock) and block.signature in self._stale

    def _fill(self, node: object) -> object:
        match node:
            case Slot():
                return self._filled(node, Masked(self.entries[node].masked))
            case SignedBlock():
                return None if self.is_dropped(node) else self._fill(node.tree)
            case dict():
                return {self._fill(key): self._fill(inner) for key, inner in node.items()}
            case list():
                self.has_dropped_thinking |= any(map(self.is_dropped, node))
                return [self._fill(item) for item in node if not self.is_dropped(item)]
        return node

    def _filled(self, slot: Slot, masked: Masked) -> object:
        if slot.is_tree:
            return Verbatim(masked)
        if slot.leaf is Leaf.STOP and _CUTS_PLACEHOLDERS.match(masked):
            raise InvalidInput(
                "A stop string could cut a placeholder such as #amount_12 short, and so change "
                "its value. Use one that is no part of a placeholder, and starts with no number."
            )
        return masked


def _respelt(source: str, edits: Sequence[Edit]) -> Iterator[Respelt]:
    if all(edit.opening is None for edit in edits):
        return
    shift, shifts = 0, dict[int, int]()
    for before, edit in zip([None, *edits], edits, strict=False):
        shifts[before.end if before else 0] = shift
        start = edit.start + shift
        if edit.opening is not None:
            earlier = next(shifts[end] for end in reversed(shifts) if end <= edit.opening)
            original = source[edit.start : edit.end]
            yield Respelt(start, start + len(edit.written), original, edit.opening + earlier)
        shift += len(edit.written) - (edit.end - edit.start)
