"""The providers that the settings name. No request can choose an address."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from urllib.parse import urlencode

from pydantic import SecretStr

from coatcheck.errors import Cause, NotFound, SettingsError
from coatcheck.settings import Protocol, Settings, UpstreamSettings

_USUAL_ADDRESSES = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com"}
_USUAL_MODELS: dict[Protocol, str] = {"openai": "gpt-5.4-mini", "anthropic": "claude-sonnet-5-5"}


@dataclass(frozen=True, slots=True)
class Upstream:
    protocol: Protocol
    base_url: str
    api_key: SecretStr | None
    model: str
    key_header: str | None = None
    api_version: str | None = None
    vendor: str | None = None
    """Its name in the audit log, if it is no model provider and only takes its key like one."""

    def url(self, path: str) -> str:
        if not self.api_version:
            return self.base_url + path
        query = urlencode({"api-version": self.api_version})
        return f"{self.base_url}{path}{'&' if '?' in path else '?'}{query}"

    def headers(self) -> dict[str, str]:
        is_anthropic = self.protocol == "anthropic"
        headers = {"anthropic-version": "2023-06-01"} if is_anthropic else {}
        if key := self.api_key and self.api_key.get_secret_value():
            name = self.key_header or ("x-api-key" if is_anthropic else "authorization")
            headers[name] = f"Bearer {key}" if name == "authorization" else key
        return headers

    def without_key(self, text: str) -> str:
        """A provider may quote the key that it refuses."""
        key = self.api_key and self.api_key.get_secret_value()
        return text.replace(key, "…") if key else text


NO_UPSTREAM = Upstream("openai", "", None, "")
"""For a dry run, which needs no provider."""


def upstream_for(settings: Settings, protocol: Protocol, model: str) -> Upstream:
    """The first named upstream that takes the model, or else the protocol's general one."""
    if upstream := _named(settings, protocol, model) or _general(settings, protocol, model):
        return upstream
    raise NotFound(
        f"No provider is set for that model in the {protocol} protocol. Set "
        f"COATCHECK_{protocol.upper()}_API_KEY, or list the model under `upstreams`.",
        Cause.PROVIDER,
    )


def upstream_for_listing(settings: Settings, protocol: Protocol) -> Upstream:
    """The one that is asked which models there are."""
    named = [_upstream(entry, "") for entry in named_upstreams(settings, protocol)]
    if upstream := _general(settings, protocol, "") or next(iter(named), None):
        return upstream
    raise NotFound(f"No provider is set. Set COATCHECK_{protocol.upper()}_API_KEY.", Cause.PROVIDER)


def upstream_for_asking(settings: Settings) -> Upstream | None:
    if settings.model and (named := _named(settings, settings.provider, settings.model)):
        return named
    available = {
        protocol: upstream
        for protocol, usual in _USUAL_MODELS.items()
        if (upstream := _general(settings, protocol, settings.model or usual))
    }
    if settings.provider and settings.provider not in available:
        raise SettingsError(f"The provider is {settings.provider}, but it has no address or key.")
    by_model: Protocol = "anthropic" if (settings.model or "").startswith("claude") else "openai"
    return available.get(settings.provider or by_model) or next(iter(available.values()), None)


def named_upstreams(settings: Settings, protocol: Protocol | None) -> list[UpstreamSettings]:
    return [entry for entry in settings.upstreams.values() if protocol in (None, entry.protocol)]


def _named(settings: Settings, protocol: Protocol | None, model: str) -> Upstream | None:
    for entry in named_upstreams(settings, protocol):
        if any(fnmatchcase(model, pattern) for pattern in entry.models):
            return _upstream(entry, model)
    return None


def _upstream(entry: UpstreamSettings, model: str) -> Upstream:
    return Upstream(
        entry.protocol, entry.base_url, entry.api_key, model, entry.key_header, entry.api_version
    )


def _general(settings: Settings, protocol: Protocol, model: str) -> Upstream | None:
    base_url, key = {
        "openai": (settings.openai_base_url, settings.openai_api_key),
        "anthropic": (settings.anthropic_base_url, settings.anthropic_api_key),
    }[protocol]
    if not (base_url or key):
        return None
    return Upstream(protocol, base_url or _USUAL_ADDRESSES[protocol], key, model)
