"""The Presidio operator that turns a value into its placeholder."""

from typing import Any

from presidio_anonymizer.entities import InvalidParamError
from presidio_anonymizer.operators import Operator, OperatorType

from coatcheck.masking.values import Value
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
