"""Splicing placeholders into a text whose private values have been found."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from presidio_anonymizer.entities import InvalidParamError
from presidio_anonymizer.operators import Operator, OperatorType

from coatcheck.errors import Blocked
from coatcheck.masking.policy import Action, Policy
from coatcheck.masking.values import LITERAL, NAME_KINDS, PLACEHOLDER, Finding, Masked, Value
from coatcheck.masking.vault import Vault


class PlaceholderOperator(Operator):
    """Takes a `vault`, Presidio's `entity_type` as the kind and, for an amount, its `money`."""

    def operate(self, text: str, params: dict[str, Any] | None = None) -> str:
        params = params or {}
        vault: Vault = params["vault"]
        return vault.placeholder_for(Value(params["entity_type"], text, params.get("money")))

    def validate(self, params: dict[str, Any] | None = None) -> None:
        if not isinstance((params or {}).get("vault"), Vault):
            raise InvalidParamError("The placeholder operator needs a vault.")

    def operator_name(self) -> str:
        return "placeholder"

    def operator_type(self) -> OperatorType:
        return OperatorType.Anonymize


REDACTED = "[redacted]"


class Span(NamedTuple):
    """What was replaced, in code points of the input."""

    start: int
    end: int
    kind: str
    placeholder: str
    rule: str


@dataclass(frozen=True, slots=True)
class MaskedText:
    text: Masked
    spans: list[Span]


class Masker:
    """Calls the operator itself, in reading order.

    Presidio's `AnonymizerEngine` works from the end of the text, which would number placeholders
    backwards, and takes quadratic time in the number of spans. A test holds the two equal.
    """

    def __init__(
        self, vault: Vault, policy: Policy, respell_name: Callable[[str], str] = str
    ) -> None:
        self._vault = vault
        self._policy = policy
        self._respell_name = respell_name
        self._operator = PlaceholderOperator()

    def mask(self, text: str, findings: Sequence[Finding]) -> MaskedText:
        return self.mask_all([(text, findings)])[0]

    def mask_all(self, texts: Iterable[tuple[str, Sequence[Finding]]]) -> list[MaskedText]:
        """With one look in the vault for all."""
        read = []
        for text, found in texts:
            findings = sorted([*found, *self._literals(text, found)], key=lambda f: f.start)
            read.append((text, findings, [self._value(text, finding) for finding in findings]))
        self._vault.prefetch(value for _, _, values in read for value in values)
        return [self._spliced(*each) for each in read]

    def _spliced(self, text: str, findings: list[Finding], values: list[Value]) -> MaskedText:
        pieces, spans, cursor = [], [], 0
        for finding, value in zip(findings, values, strict=True):
            stand_in = self._stand_in(value)
            pieces += [text[cursor : finding.start], stand_in]
            spans.append(Span(finding.start, finding.end, finding.kind, stand_in, finding.rule))
            cursor = finding.end
        return MaskedText(Masked("".join([*pieces, text[cursor:]])), spans)

    def _value(self, text: str, finding: Finding) -> Value:
        spelling = text[finding.start : finding.end]
        if finding.kind in NAME_KINDS:
            spelling = self._respell_name(spelling)
        return Value(finding.kind, spelling, finding.money)

    def _stand_in(self, value: Value) -> str:
        match self._policy.action_for(value.kind):
            case Action.BLOCK:
                raise Blocked(f"The policy blocks text that holds a value of kind '{value.kind}'.")
            case Action.REDACT:
                return REDACTED
            case _:
                params = {"vault": self._vault, "entity_type": value.kind, "money": value.money}
                return self._operator.operate(value.text, params)

    def _literals(self, text: str, findings: Sequence[Finding]) -> Iterator[Finding]:
        """Placeholders in the input that cannot stand for themselves. The others are reserved."""
        starts = [0, *(finding.end for finding in findings)]
        ends = [*(finding.start for finding in findings), len(text)]
        for start, end in zip(starts, ends, strict=True):
            for typed in PLACEHOLDER.finditer(text, start, end):
                if self._is_known(typed["kind"]) and not self._vault.reserve(typed[0]):
                    yield Finding(typed.start(), typed.end(), LITERAL, "placeholder in the input")

    def _is_known(self, kind: str) -> bool:
        # A kind that has left the policy may still have placeholders in the vault.
        return kind in self._policy.kinds or self._vault.has_used(kind)
