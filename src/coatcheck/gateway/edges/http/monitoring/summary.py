"""All that is logged and counted of a request. No client chooses any of its words."""

from msgspec import Struct

from coatcheck.errors import CoatcheckError


class Summary(Struct, omit_defaults=True):
    method: str
    route: str
    """A template, such as `/v1/sms/{id}`. A path can hold a name."""
    status: int
    seconds: float
    added_seconds: float
    first_chunk_seconds: float | None = None
    code: str | None = None
    key: str | None = None
    audit_ids: list[str] = []
    tokens: dict[str, int] = {}
    values: dict[str, int] = {}
    """How many were masked, by kind. The kinds are built in, or the operator's own."""
    unknown_placeholders: int = 0

    @property
    def is_refusal(self) -> bool:
        """The gateway said no on purpose, and sent nothing."""
        return self.code not in (None, CoatcheckError.code) and not self.audit_ids
