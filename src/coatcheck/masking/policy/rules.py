"""A checked policy."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

import regex

from coatcheck.masking.detection.known_names import name_key
from coatcheck.masking.detection.scan import Profile
from coatcheck.masking.findings import BUILT_IN_KINDS, DATE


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


class MediaRule(StrEnum):
    REFUSE = "refuse"
    NOTE = "note"
    ALLOW = "allow"


@dataclass(frozen=True)
class ProxyRules:
    profile: Profile = Profile.BALANCED
    instruction: bool = True
    """Whether the model is told about placeholders and formulas."""
    media: MediaRule = MediaRule.REFUSE
    """What becomes of content that cannot be read as text."""
    remote_tools: bool = False
    """Whether the address and credentials of an MCP server may go to the provider."""
    project: str | None = None
    """Chats are grounded in the owner's project of this name."""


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
    proxy: ProxyRules = ProxyRules()
    original: "Policy | None" = field(default=None, repr=False)
    """As the operator wrote it, if an admin's terms have been added since."""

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
