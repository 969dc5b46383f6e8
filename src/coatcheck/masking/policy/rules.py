"""A checked policy."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

import regex

from coatcheck.masking.detection.known_names import name_key
from coatcheck.masking.kinds import BUILT_IN_KINDS, DATE


class Action(StrEnum):
    MASK = "mask"
    KEEP = "keep"
    REDACT = "redact"
    BLOCK = "block"


class ModelLibrary(StrEnum):
    SPACY = "spacy"
    HUGGING_FACE = "huggingface"


@dataclass(frozen=True)
class UserPattern:
    kind: str
    pattern: regex.Pattern[str]


@dataclass(frozen=True)
class UserRecognizer:
    """A Presidio recogniser, all of whose results are of one kind."""

    kind: str
    import_path: str
    origin: str
    """The file and line that name it, for the error if it cannot be loaded."""


@dataclass(frozen=True)
class NameModel:
    library: ModelLibrary
    name: str
    """A package or repository name, or a folder."""


@dataclass(frozen=True)
class Policy:
    actions: Mapping[str, Action] = field(default_factory=dict)
    link_hosts: frozenset[str] = frozenset()
    """Hosts whose links may hold restored values."""
    version: str = "default"
    """Changes whenever the policy does; audit records carry it."""
    always_mask: tuple[str, ...] = field(default=(), repr=False)
    never_mask: tuple[str, ...] = ()
    patterns: tuple[UserPattern, ...] = ()
    pattern_timeout: float = 1.0
    """Seconds that one of the user's patterns may spend on one text."""
    recognizers: tuple[UserRecognizer, ...] = ()
    name_models: tuple[NameModel, ...] = ()

    @cached_property
    def kinds(self) -> frozenset[str]:
        """The built-in kinds and the user's own."""
        return (
            BUILT_IN_KINDS
            | {pattern.kind for pattern in self.patterns}
            | {recognizer.kind for recognizer in self.recognizers}
        )

    @cached_property
    def never_mask_keys(self) -> frozenset[str]:
        return frozenset(map(name_key, self.never_mask))

    def action_for(self, kind: str) -> Action:
        return self.actions.get(kind, Action.KEEP if kind == DATE else Action.MASK)
