"""The inverse of masking."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from coatcheck.masking.placeholders import PLACEHOLDER, kind_of
from coatcheck.masking.vault import Vault

_MOST_NAMED = 10


@dataclass(frozen=True, slots=True)
class Unmasked:
    text: str
    warnings: list[str]


def unmask(text: str, vault: Vault, kinds: Collection[str]) -> Unmasked:
    """Restore every placeholder that the scope knows, in one pass: values are not read again."""
    mentioned = dict.fromkeys(match[0] for match in PLACEHOLDER.finditer(text))
    values = vault.values_of(mentioned)

    def restore(match: re.Match[str]) -> str:
        return values[match[0]].text if match[0] in values else match[0]

    unknown = [p for p in mentioned if p not in values and kind_of(p) in kinds]
    warnings = [f"Left as written, because the vault does not hold it: {listed(unknown)}."]
    return Unmasked(PLACEHOLDER.sub(restore, text), warnings if unknown else [])


def listed(placeholders: Iterable[str]) -> str:
    """Placeholders for a warning. A long number is cut: it may be a value and not a count."""
    names = [re.sub(r"(?<=[0-9]{6})[0-9]+", "…", placeholder) for placeholder in placeholders]
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
