"""Telling a request's history from its new text."""

from dataclasses import dataclass
from decimal import Decimal

from coatcheck.errors import InvalidInput
from coatcheck.gateway.flows.proxy.memory import Entry, Memory, Position, gist_of, key_anywhere
from coatcheck.gateway.flows.proxy.outline import Outline, Slot
from coatcheck.gateway.flows.proxy.wire import read_json
from coatcheck.masking.findings import Money
from coatcheck.masking.values import Value
from coatcheck.masking.vault import Scope, Vault
from coatcheck.storage.store import Transaction


@dataclass(frozen=True, slots=True, repr=False)
class Recalled:
    replayed: dict[Slot, Entry]
    new: dict[Slot, bytes]
    """Each with the key under which to remember it."""
    position: Position
    """Where the reply will stand."""
    values: dict[str, Value]
    own_words: set[str]
    results: set[tuple[str, ...]]
    stale_signatures: set[str]
    """Of blocks that were written under another policy, or about a value since erased."""

    @property
    def earlier(self) -> list[Value]:
        moneys = (Money(Decimal(number), currency or None) for number, currency in self.results)
        return [*self.values.values(), *(Value("amount", f"{m.value:f}", m) for m in moneys)]


def recall(
    tx: Transaction, scope: Scope, policy_version: str, outline: Outline, lineage: str = ""
) -> Recalled:
    """A client's text is replayed only in the `lineage` in which it was first sent."""
    memory, vault = Memory(tx, scope), Vault(tx, scope)
    held = _held(memory, outline)
    keys, positions = _keys(outline, policy_version, lineage)
    result_keys = {position.key_of_results for position in positions}
    rows = memory.recall(result_keys.union(*keys.values()))

    mentioned = {p for entry in (*rows.values(), *held.values()) for p in entry.placeholders}
    values = vault.values_of(vault.placeholders() if scope.session else mentioned)
    erased = mentioned - values.keys()
    replayed, new = {}, {}
    for slot, its_keys in keys.items():
        entry = next((rows[key] for key in its_keys if key in rows), None)
        if entry and erased.isdisjoint(entry.placeholders) and _fits(slot, entry):
            replayed[slot] = entry
        else:
            new[slot] = its_keys[0]

    entries = [*replayed.values(), *held.values(), *(rows[k] for k in result_keys if k in rows)]
    sent = {placeholder for entry in entries for placeholder in entry.placeholders}
    return Recalled(
        replayed,
        new,
        positions[-2],
        {p: value for p, value in values.items() if scope.session or p in sent},
        own_words={word for entry in entries for word in entry.own_words},
        results={tuple(result) for entry in entries for result in entry.results},
        stale_signatures={
            handle
            for handle, entry in held.items()
            if entry.policy_version != policy_version or not erased.isdisjoint(entry.placeholders)
        },
    )


def _held(memory: Memory, outline: Outline) -> dict[str, Entry]:
    references = {reference for turn in outline.turns for reference in turn.references}
    held = memory.held_under([*references, *outline.handles])
    if not references <= held.keys():
        raise InvalidInput(
            "The request refers to a response or an item that this gateway did not relay for "
            "this owner and session, so its placeholders are unknown. Send the history itself."
        )
    return held


def _keys(
    outline: Outline, policy_version: str, lineage: str
) -> tuple[dict[Slot, list[bytes]], list[Position]]:
    """Where each slot may be remembered, best first, and the position after each turn."""
    keys, positions = {}, [Position.start(policy_version + lineage)]
    for turn in outline.turns:
        positions.append(position := positions[-1].after(turn))
        for slot in turn.slots:
            if turn.is_models:
                gist = gist_of(slot.text, is_tree=slot.is_tree)
                keys[slot] = [position.key_of_reply(gist), key_anywhere(policy_version, gist)]
            else:
                keys[slot] = [position.key_of(slot)]
    return keys, positions


def _fits(slot: Slot, entry: Entry) -> bool:
    """A model may have written JSON that only became valid when it was restored."""
    try:
        return not slot.is_tree or read_json(entry.masked) is not None
    except ValueError:
        return False
