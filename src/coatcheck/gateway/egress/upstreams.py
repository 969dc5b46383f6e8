"""The providers that the settings name. No request can choose an address."""

from dataclasses import dataclass
from typing import Literal

from pydantic import SecretStr

from coatcheck.errors import SettingsError
from coatcheck.gateway.settings import Settings

Protocol = Literal["openai", "anthropic"]

_USUAL_ADDRESSES = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com"}
_USUAL_MODELS = {"openai": "gpt-5.4-mini", "anthropic": "claude-sonnet-5-5"}


@dataclass(frozen=True, slots=True)
class Upstream:
    protocol: Protocol
    base_url: str
    api_key: SecretStr | None
    model: str

    def headers(self) -> dict[str, str]:
        key = self.api_key.get_secret_value() if self.api_key else None
        if self.protocol == "anthropic":
            return {"anthropic-version": "2023-06-01"} | ({"x-api-key": key} if key else {})
        return {"authorization": f"Bearer {key}"} if key else {}


def upstream_for_asking(settings: Settings) -> Upstream | None:
    given: dict[Protocol, tuple[str | None, SecretStr | None]] = {
        "openai": (settings.openai_base_url, settings.openai_api_key),
        "anthropic": (settings.anthropic_base_url, settings.anthropic_api_key),
    }
    available = [protocol for protocol, parts in given.items() if any(parts)]
    if settings.provider and settings.provider not in available:
        raise SettingsError(f"The provider is {settings.provider}, but it has no address or key.")
    if not available:
        return None
    by_model = available[-1] if (settings.model or "").startswith("claude") else available[0]
    protocol = settings.provider or by_model
    base_url, key = given[protocol]
    model = settings.model or _USUAL_MODELS[protocol]
    return Upstream(protocol, base_url or _USUAL_ADDRESSES[protocol], key, model)
