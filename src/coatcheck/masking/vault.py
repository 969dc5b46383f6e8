"""The one-to-one table between a scope's values and its placeholders."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from coatcheck.masking.queries.vault import FLOOR, VaultRows
from coatcheck.masking.values import LITERAL, NAME_PARTS, PLACEHOLDER, Value, placeholder_for
from coatcheck.storage.store import Transaction

# A longer number in a typed placeholder could itself be private: `#phone_9876543210`.
_MOST_TYPED_DIGITS = 3
_HIGHEST_TYPED = 10**_MOST_TYPED_DIGITS - 1


@dataclass(frozen=True, slots=True)
class Scope:
    """An owner, or one of the owner's named sessions."""

    owner_id: int
    session: str | None = None


class Vault:
    """A scope as one transaction sees it. New placeholders stay in memory until `save`."""

    def __init__(self, tx: Transaction, scope: Scope) -> None:
        self._rows = VaultRows(tx, scope.owner_id, scope.session)
        self._placeholders: dict[str, str | None] = {}
        self._is_reserved: dict[str, bool] = {}
        self._new: dict[str, tuple[str, Value]] = {}
        self._wholes: dict[str, set[tuple[str, str]]] = {}
        self._saved_counters = self._rows.counters()
        self._floor = self._saved_counters.pop(FLOOR, 0)
        self._counters = dict(self._saved_counters)
        self.met: dict[tuple[str, str], None] = {}
        """The text and the kind of each value that was masked, new or not."""

    @property
    def unsaved(self) -> list[tuple[str, Value]]:
        """The identity and the value of each new placeholder, in order."""
        return list(self._new.values())

    def last_number(self, kind: str) -> int:
        """Every number up to it may have been given out, even if no value has it now."""
        return max(self._counters.get(kind, 0), self._floor)

    def adopt(self, unsaved: Sequence[tuple[str, Value]]) -> None:
        """Give placeholders to what another transaction left unsaved. Their numbers may differ."""
        self.prefetch(value for _, value in unsaved)
        for identity, value in unsaved:
            if identity == _reservation(value.text):
                self.reserve(value.text)
            else:
                self.placeholder_for(value)

    def introduce(self, values: Iterable[Value]) -> None:
        """Note the full names among them, so that a part of one is numbered as its whole is."""
        for kind, text, _ in values:
            if kind == "person" and len(words := text.casefold().split()) > 1 and "," not in text:
                for part, place in NAME_PARTS.items():
                    self._wholes.setdefault(words[place], set()).add((text, part))

    def has_used(self, kind: str) -> bool:
        return kind in self._counters

    def prefetch(self, values: Iterable[Value]) -> None:
        """Look many values up in one query, and the numbers that new ones would get in another."""
        kinds, values = {}, list(values)
        self.introduce(values)
        for value in values:
            kinds[value.identity] = value.kind
            self.met[value.text, value.kind] = None
        self._fetch(kinds)
        new = Counter(kind for key, kind in kinds.items() if self._placeholders[key] is None)
        self._look_ahead(new)

    def placeholder_for(self, value: Value) -> str:
        identity = value.identity
        if placeholder := self._find(identity):
            return placeholder
        placeholder = self._as_part(value) or self._next_free(value.kind)
        self._add(placeholder, identity, value)
        return placeholder

    def reserve(self, typed: str) -> bool:
        """Make a placeholder from the input stand for itself, unless it has another meaning."""
        if self._find(_reservation(typed)):
            return True
        match = PLACEHOLDER.fullmatch(typed)
        if not match or len(match["number"]) > _MOST_TYPED_DIGITS:
            return False
        if int(match["number"]) <= self.last_number(match["kind"]):
            return False
        self._add(typed, _reservation(typed), Value(LITERAL, typed))
        self._is_reserved[typed] = True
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
            self._rows.move_counters(self._saved_counters, self._counters)
            self._saved_counters = dict(self._counters)
            self._new.clear()

    def _as_part(self, value: Value) -> str | None:
        """`#surname_2`, if just one of the request's people is called so, and is `#person_2`."""
        wholes = self._wholes.get(value.text.casefold(), ()) if value.kind == "person" else ()
        if len(wholes) != 1:
            return None
        [(whole, part)] = wholes
        kind, _, number = self.placeholder_for(Value("person", whole)).rpartition("_")
        placeholder = placeholder_for(part, int(number))
        if kind != "#person" or self.values_of([placeholder]):
            return None
        self._counters[part] = max(self._counters.get(part, 0), int(number))
        return placeholder

    def _next_free(self, kind: str) -> str:
        while True:
            number = self.last_number(kind) + 1
            placeholder = placeholder_for(kind, number)
            if number <= _HIGHEST_TYPED and placeholder not in self._is_reserved:
                self._look_ahead({kind: 32})
            self._counters[kind] = number
            if not self._is_reserved.get(placeholder):
                return placeholder

    def _look_ahead(self, counts: Mapping[str, int]) -> None:
        """A placeholder above its counter can be in the vault only as a reservation."""
        ahead = [
            placeholder
            for kind, count in counts.items()
            for last in [self.last_number(kind)]
            for number in range(last + 1, min(last + count, _HIGHEST_TYPED) + 1)
            if (placeholder := placeholder_for(kind, number)) not in self._is_reserved
        ]
        taken = self._rows.taken_among(ahead)
        self._is_reserved |= {placeholder: placeholder in taken for placeholder in ahead}

    def _find(self, identity: str) -> str | None:
        if identity not in self._placeholders:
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
