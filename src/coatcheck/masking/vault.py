"""The one-to-one table between a scope's values and its placeholders."""

from collections.abc import Iterable
from dataclasses import dataclass

from coatcheck.masking.kinds import LITERAL
from coatcheck.masking.placeholders import PLACEHOLDER, kind_of, placeholder_for
from coatcheck.masking.values import Value
from coatcheck.storage.queries.vault import VaultRows
from coatcheck.storage.store import Transaction

# A longer number in a typed placeholder could itself be private: `#phone_9876543210`.
_MOST_TYPED_DIGITS = 3


@dataclass(frozen=True, slots=True)
class Scope:
    """An owner, or one of the owner's named sessions."""

    owner_id: int
    session: str | None = None


class Vault:
    """A scope as one transaction sees it. New placeholders stay in memory until `save`."""

    def __init__(self, tx: Transaction, scope: Scope) -> None:
        self._rows = VaultRows(tx, scope.owner_id, scope.session)
        self._counters = self._rows.counters()
        self._placeholders: dict[str, str | None] = {}
        self._new: dict[str, tuple[str, Value]] = {}

    def has_used(self, kind: str) -> bool:
        return kind in self._counters

    def prefetch(self, values: Iterable[Value]) -> None:
        """Look many values up in one query."""
        self._fetch(value.identity for value in values)

    def placeholder_for(self, value: Value) -> str:
        if placeholder := self._find(value.identity):
            return placeholder
        placeholder = self._next_free(value.kind)
        self._add(placeholder, value.identity, value)
        return placeholder

    def reserve(self, typed: str) -> bool:
        """Make a placeholder from the input stand for itself, unless it has another meaning."""
        if self._find(_reservation(typed)):
            return True
        match = PLACEHOLDER.fullmatch(typed)
        if not match or len(match["number"]) > _MOST_TYPED_DIGITS:
            return False
        # Every number up to the counter was given out, even if its value has been erased since.
        if int(match["number"]) <= self._counters.get(match["kind"], 0):
            return False
        self._add(typed, _reservation(typed), Value(LITERAL, typed))
        return True

    def values_of(self, placeholders: Iterable[str]) -> dict[str, Value]:
        wanted = set(placeholders)
        values = {p: self._new[p][1] for p in wanted if p in self._new}
        stored = self._rows.contents_of(wanted - values.keys())
        return values | {p: Value.from_bytes(content) for p, content in stored.items()}

    def placeholders(self) -> list[str]:
        """All that the scope has saved."""
        return self._rows.placeholders()

    def save(self) -> None:
        """Write the new placeholders into the transaction. A dry run never calls this."""
        if self._new:
            new = self._new.items()
            self._rows.add((p, identity, value.to_bytes()) for p, (identity, value) in new)
            self._rows.set_counters(self._counters)
            self._new.clear()

    def _next_free(self, kind: str) -> str:
        while True:
            number = self._counters[kind] = self._counters.get(kind, 0) + 1
            placeholder = placeholder_for(kind, number)
            if not self._is_reserved(placeholder, number):
                return placeholder

    def _is_reserved(self, placeholder: str, number: int) -> bool:
        if len(str(number)) > _MOST_TYPED_DIGITS:
            return False
        if _reservation(placeholder) not in self._placeholders:
            ahead = range(number, number + 32)
            self._fetch(_reservation(placeholder_for(kind_of(placeholder), n)) for n in ahead)
        return self._placeholders[_reservation(placeholder)] is not None

    def _find(self, identity: str) -> str | None:
        self._fetch([identity])
        return self._placeholders[identity]

    def _fetch(self, identities: Iterable[str]) -> None:
        unknown = [identity for identity in identities if identity not in self._placeholders]
        if unknown:
            self._placeholders |= dict.fromkeys(unknown) | self._rows.placeholders_of(unknown)

    def _add(self, placeholder: str, identity: str, value: Value) -> None:
        self._placeholders[identity] = placeholder
        self._new[placeholder] = (identity, value)


def _reservation(placeholder: str) -> str:
    return f"reserved||{placeholder}"
