"""Settings: flags, then `COATCHECK_*` variables, then a YAML file."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

import yaml
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    model_validator,
)

from coatcheck.errors import SettingsError

PREFIX = "COATCHECK_"
_DEFAULT_HOME = "~/.coatcheck"
_SECRETS = ("database_url", "openai_api_key", "anthropic_api_key", "tavily_api_key", "metrics_key")


def _check_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("it must be an http:// or https:// address")
    if parts.username or parts.query or parts.fragment:
        raise ValueError("it must hold no password, query or fragment")
    return url.rstrip("/")


def _check_key(key: SecretStr) -> SecretStr:
    text = key.get_secret_value().strip()
    if not (text.isascii() and text.isprintable()):
        raise ValueError("it holds characters that no API key has")
    return SecretStr(text)


def _split(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _from_json(value: object) -> object:
    """A variable gives a mapping as JSON."""
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        raise ValueError("it must be a mapping, or a JSON object") from None


Protocol = Literal["openai", "anthropic"]
BaseUrl = Annotated[str, AfterValidator(_check_url)]
ApiKey = Annotated[SecretStr, AfterValidator(_check_key)]
Place = Annotated[Path, AfterValidator(Path.expanduser)]
Names = Annotated[tuple[str, ...], BeforeValidator(_split)]


class UpstreamSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    base_url: BaseUrl
    models: Names = Field(min_length=1)
    protocol: Protocol = "openai"
    api_key: ApiKey | None = None
    key_header: Literal["authorization", "x-api-key", "api-key"] | None = None
    api_version: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _read_key_from_variable(cls, given: object) -> object:
        if not isinstance(given, dict) or "api_key_variable" not in given:
            return given
        rest = dict(given)
        if key := os.environ.get(str(rest.pop("api_key_variable"))):
            return rest | {"api_key": key}
        raise ValueError("the variable that api_key_variable names is not set")


class Settings(BaseModel):
    """config/settings.yaml explains each."""

    model_config = ConfigDict(extra="forbid", frozen=True, validate_default=True)

    home: Place = Path(_DEFAULT_HOME)
    master_key_file: Place | None = None
    database_url: SecretStr | None = None
    policy: Place | None = None
    policies: Annotated[dict[str, Place], BeforeValidator(_from_json)] = {}
    timezone: str | None = None

    provider: Protocol | None = None
    model: str | None = None
    openai_base_url: BaseUrl | None = None
    openai_api_key: ApiKey | None = None
    anthropic_base_url: BaseUrl | None = None
    anthropic_api_key: ApiKey | None = None
    upstreams: Annotated[dict[str, UpstreamSettings], BeforeValidator(_from_json)] = {}
    provider_timeout: float = Field(600, gt=0, le=3600)

    embedding_model: str = "Xenova/all-MiniLM-L6-v2"
    token_budget: int = Field(1200, ge=50, le=200_000)
    file_token_budget: int = Field(16_000, ge=50, le=200_000)
    top_k: int = Field(3, ge=1, le=100)
    routing: Place | None = None
    rerank_model: str | None = None
    web_search: bool = False
    tavily_api_key: ApiKey | None = None
    tavily_base_url: BaseUrl = "https://api.tavily.com"
    masking_timeout: float = Field(60, gt=0, le=3600)

    retention_days: float | None = Field(None, gt=0, le=36_500)
    session_days: float = Field(30, gt=0, le=36_500)

    host: str = "127.0.0.1"
    port: int = Field(8700, ge=0, le=65535)
    workers: int = Field(1, ge=1, le=64)
    allowed_hosts: Names = ()
    tls_cert: Place | None = None
    tls_key: Place | None = None
    shutdown_delay: int = Field(0, ge=0, le=600)
    drain_seconds: int = Field(30, ge=1, le=3600)
    log_level: Literal["info", "warning", "error"] = "info"
    metrics_key: Annotated[ApiKey, Field(min_length=16)] | None = None

    @property
    def master_key_path(self) -> Path:
        return self.master_key_file or self.home / "master.key"

    @property
    def may_use_keychain(self) -> bool:
        """A folder or a key file that was named is the operator's to look after."""
        return self.model_fields_set.isdisjoint({"home", "master_key_file", "database_url"})


def load_settings(flags: Mapping[str, object] | None = None) -> Settings:
    """`config`, as a flag or a variable, names the file; by default it is in the data folder."""
    variables = {
        name: os.environ.get(PREFIX + name.upper()) for name in ("config", *Settings.model_fields)
    }
    given: dict[str, Any] = {name: value for name, value in variables.items() if value}
    given = _secrets_from_files() | given
    given |= {name: value for name, value in (flags or {}).items() if value is not None}
    if named := given.pop("config", None):
        from_file = _read_file(Path(named).expanduser())
    else:
        usual = Path(given.get("home", _DEFAULT_HOME)).expanduser() / "settings.yaml"
        from_file = _read_file(usual) if os.path.isfile(usual) else {}  # noqa: PTH113 - never raises
    try:
        return Settings.model_validate(from_file | given)
    except ValidationError as error:
        problems = (
            f"{'.'.join(map(str, problem['loc']))}: {problem['msg'].removeprefix('Value error, ')}"
            for problem in error.errors()
        )
        raise SettingsError(f"A setting is wrong. {'; '.join(problems)}.") from None


def _secrets_from_files() -> dict[str, str]:
    """`COATCHECK_OPENAI_API_KEY_FILE` and the like, since secret stores hand out files."""
    secrets = {}
    for name in _SECRETS:
        variable = f"{PREFIX}{name.upper()}_FILE"
        if path := os.environ.get(variable):
            try:
                secrets[name] = Path(path).read_text(encoding="utf-8", errors="replace").strip()
            except OSError as error:
                raise SettingsError(
                    f"The file that {variable} names cannot be read: {error.strerror}."
                ) from None
    return {name: secret for name, secret in secrets.items() if secret}


def _read_file(path: Path) -> dict[str, object]:
    try:
        content = yaml.safe_load(path.read_bytes()) or {}
    except OSError as error:
        raise SettingsError(f"The settings file {path} cannot be read: {error.strerror}.") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        # YAML's own message quotes the line, which may hold a key.
        mark = getattr(error, "problem_mark", None)
        raise SettingsError(
            f"{path}{f', line {mark.line + 1}' if mark else ''}: not valid YAML."
        ) from None
    if not isinstance(content, dict):
        raise SettingsError(f"{path} must hold `name: value` lines.")
    settings = {str(name).lower(): value for name, value in content.items() if value is not None}
    for name in ("home", "master_key_file", "policy", "routing", "tls_cert", "tls_key"):
        if isinstance(settings.get(name), str):
            settings[name] = path.parent / Path(settings[name]).expanduser()
    if isinstance(policies := settings.get("policies"), dict):
        settings["policies"] = {
            name: path.parent / Path(str(file)).expanduser() for name, file in policies.items()
        }
    return settings
