"""Checking past prompts against today's policy and known values."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from coatcheck.gateway.audit.chain import Segment
from coatcheck.gateway.audit.reading import record_of
from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.masking.detection.context import Context, Profile
from coatcheck.masking.values import Value
from coatcheck.prompts.instructions import without_constants
from coatcheck.storage.queries import audit, owners, vault
from coatcheck.storage.queries.batches import batched
from coatcheck.storage.store import Transaction

_JSON_TEXT = re.compile(r'"(?:[^"\\]|\\.)*+"(?P<is_key>:)?')
# Ours or the provider's own, and often shaped like a secret.
_STRUCTURE = re.compile(
    r'"(?:model|role|type|user|signature|safety_identifier|prompt_cache_key|encrypted_\w+|\w*id)":\Z'
)
# Strict masks these by default, so that they were masked once says nothing about them.
_GUESSES = ("term", "number", "literal", "date")


@dataclass(frozen=True, slots=True)
class Leak:
    """It names kinds and never values, so it can be handed on."""

    id: str
    time: str
    kinds: dict[str, int]
    segments: list[str]


def scan_log(runtime: Runtime) -> list[Leak]:
    """The requests in which something got through, oldest first."""
    with runtime.store.reading() as tx:
        owner_ids = owners.ids_by_alias(tx)
        requests: list[tuple[audit.RecordRow, list[str]]] = []
        texts: dict[int, dict[str, str]] = defaultdict(dict)
        for row in audit.records(tx, types=["request"]):
            record = record_of(tx, row)
            present = [segment for segment in record.segments if isinstance(segment, Segment)]
            requests.append((row, [segment.digest for segment in present]))
            if owner_id := owner_ids.get(record.header["owner"]):
                new = (s for s in present if s.digest not in texts[owner_id])
                texts[owner_id] |= {s.digest: "\n\n".join(_texts_in(s.data)) for s in new}
        found = dict(
            pair for owner_id, its in texts.items() for pair in _scan(runtime, tx, owner_id, its)
        )
    return [
        Leak(row.id, row.time, dict(sum((found[d] for d in leaking), Counter[str]())), leaking)
        for row, digests in requests
        if (leaking := [digest for digest in digests if digest in found])
    ]


def _scan(
    runtime: Runtime, tx: Transaction, owner_id: int, texts: dict[str, str]
) -> Iterator[tuple[str, Counter[str]]]:
    context = Context(Profile.BALANCED, names=runtime.name_book.names_of(tx, owner_id))
    values = (Value.from_bytes(row.content) for row in vault.every(tx, owner_id))
    known = {(value.text, value.kind) for value in values if value.kind not in _GUESSES}
    for batch in batched(texts.items(), 2000):
        scanned = runtime.detector.detect_together([(text, context) for _, text in batch], known)
        for (digest, _), findings in zip(batch, scanned, strict=True):
            if findings:
                yield digest, Counter(finding.kind for finding in findings)


def _texts_in(segment: bytes) -> Iterator[str]:
    """A segment is a piece of JSON that cuts no string."""
    written = segment.decode("utf-8", "replace")
    for match in _JSON_TEXT.finditer(written):
        if match["is_key"] or _STRUCTURE.search(
            written[max(0, match.start() - 40) : match.start()]
        ):
            continue
        yield without_constants(json.loads(match[0], strict=False))
