"""Grounding a proxied chat in a project.

DATA BLOCKs are added to the user's newest text and remembered as part of it, so later turns send
them again byte for byte, and nothing is ever inserted before a turn that was already sent.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from coatcheck.errors import Cause, Forbidden, NotFound
from coatcheck.gateway.blocks import (
    Blocks,
    Excerpt,
    SecondLook,
    fitting_excerpts,
    is_blocked,
    mask_blocks,
    stored_excerpts,
)
from coatcheck.gateway.dialects.shapes import Dialect, Json, Leaf
from coatcheck.gateway.exchange import Gateway
from coatcheck.gateway.proxy.history import Recalled
from coatcheck.gateway.proxy.masking import MaskedRequest
from coatcheck.gateway.proxy.outline import Outline, Slot
from coatcheck.masking.detection.scan import Context
from coatcheck.masking.masker import Masker
from coatcheck.masking.scanner import Scanner
from coatcheck.masking.values import LITERAL, Value
from coatcheck.masking.vault import Scope, Vault
from coatcheck.owners.owner import Caller
from coatcheck.retrieval.documents.catalogue import check_scoping, find_chunks
from coatcheck.retrieval.matches import LONGEST_QUERY
from coatcheck.retrieval.queries.sources import Scoping, SourceRows
from coatcheck.storage import owners
from coatcheck.storage.store import Transaction

_PROSE = (Leaf.TEXT, Leaf.ANSWER)
_PROJECT, _DOC_TYPE, _AUDIENCE = (f"x-coatcheck-{n}" for n in ("project", "doc-type", "audience"))


def grounding_scope(
    scanner: Scanner, caller: Caller, dialect: Dialect, headers: Mapping[str, str]
) -> Scoping | None:
    """The header's project, or else the policy's."""
    if caller.is_tool and headers.get(_PROJECT) not in (None, scanner.policy.proxy.project):
        raise Forbidden("A proxy key reads only the project that its policy names.")
    project = headers.get(_PROJECT) or scanner.policy.proxy.project
    if not (project and dialect.turns):
        return None
    scoping = Scoping(project, headers.get(_DOC_TYPE), headers.get(_AUDIENCE))
    check_scoping(scoping)
    with scanner.store.reading() as tx:
        if headers.get(_PROJECT) and not SourceRows(tx, caller.owner.id).has_any(Scoping(project)):
            raise NotFound(
                "Nothing was sent: X-Coatcheck-Project names no project of this owner.",
                Cause.INVALID,
            )
    return scoping


def lineage(tx: Transaction, owner_id: int, scoping: Scoping | None) -> str:
    """Blocks are replayed only within their scope, and only until something is deleted."""
    if scoping is None:
        return ""
    return repr(
        (scoping.project, scoping.doc_type, scoping.audience, owners.revision(tx, owner_id))
    )


def newest_question(request: Json, dialect: Dialect, outline: Outline) -> Slot | None:
    """The last text of the last turn, if the user wrote it. A tool's result is no question."""
    turns = request.get(dialect.turns or "")
    last = turns[-1] if isinstance(turns, list) and turns else {"role": "user", "content": turns}
    if not isinstance(last, dict) or last.get("role") != "user":
        return None
    content = last.get("content")
    parts = content if isinstance(content, list) else [{"text": content}]
    texts = [part.get("text") for part in parts if isinstance(part, dict)]
    slots = (s for s in reversed(outline.turns[-2].slots) if s.leaf in _PROSE and not s.source)
    return next((slot for slot in slots if slot.text in texts and slot.text.strip()), None)


def afresh(recalled: Recalled, slot: Slot) -> Recalled:
    """A question that is asked again gets today's documents."""
    replayed = {other: entry for other, entry in recalled.replayed.items() if other is not slot}
    new = recalled.new | {slot: recalled.position.key_of(slot)}
    return replace(recalled, replayed=replayed, new=new)


@dataclass(frozen=True, slots=True, repr=False)
class Grounding:
    gateway: Gateway
    slot: Slot
    excerpts: Sequence[Excerpt]
    values: list[Value]
    """Those of the excerpts, which must be masked in the request's own text too."""

    @classmethod
    def find(
        cls,
        gateway: Gateway,
        caller: Caller,
        slot: Slot,
        scoping: Scoping,
        context: Context,
        earlier: Sequence[Value],
        *,
        may_write: bool,
    ) -> Self:
        query = slot.text[-LONGEST_QUERY:].encode("utf-8", "replace").decode()
        top_k = gateway.settings.top_k
        hits = find_chunks(gateway.finder, caller, query, scoping, top_k, may_write=may_write).hits
        excerpts = stored_excerpts(gateway.scanner, caller, hits, context, may_write=may_write)
        again = SecondLook(excerpts)
        known = [(value.text, value.kind) for value in earlier if value.kind != LITERAL]
        texts = [(text, context) for text in (query, *again.texts)]
        again.add(
            gateway.scanner.detector.detect_together(texts, known + again.values)[1:],
            gateway.scanner.policy,
        )
        sendable = [
            excerpt for excerpt in excerpts if not is_blocked(excerpt, gateway.scanner.policy)
        ]
        return cls(gateway, slot, sendable, [Value(kind, text) for text, kind in again.values])

    def add_to(self, masked: MaskedRequest, vault: Vault, tx: Transaction, scope: Scope) -> Blocks:
        gateway = self.gateway

        def fits(excerpts: Sequence[Excerpt]) -> bool:
            trial = mask_blocks(Masker(Vault(tx, scope), gateway.scanner.policy), excerpts)
            return gateway.tokens.count("\n\n".join(trial.texts)) <= gateway.settings.token_budget

        blocks = mask_blocks(
            Masker(vault, gateway.scanner.policy), fitting_excerpts(self.excerpts, fits)
        )
        masked.append(self.slot, blocks.texts, blocks.kinds, vault)
        return blocks
