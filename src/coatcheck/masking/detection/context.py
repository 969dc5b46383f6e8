"""What a scan knows beyond the text itself."""

from dataclasses import dataclass
from enum import StrEnum

from coatcheck.masking.detection.known_names import KnownNames


class Profile(StrEnum):
    STRICT = "strict"
    """Denies by default: every number and every word not known to be ordinary is masked."""
    BALANCED = "balanced"
    """Masks what is recognised, and leaves prose and code useful."""


@dataclass(frozen=True, slots=True)
class Context:
    profile: Profile = Profile.STRICT
    is_question: bool | None = None
    """A question keeps its years, durations and small counts. None: judge by the text."""
    currencies: tuple[str, ...] = ()
    """The owner's ISO codes, which settle an ambiguous sign such as `Rs`, `$` or `kr`."""
    names: KnownNames | None = None
