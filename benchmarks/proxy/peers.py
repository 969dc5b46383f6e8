"""The other masking proxies, each from a virtual environment of its own under one folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.servers import Server, free_port, running

PEERS = {
    "maskflow-gateway": {
        "MASKFLOW_GATEWAY_OPENAI_BASE_URL": "{provider}/v1",
        "MASKFLOW_GATEWAY_ANTHROPIC_BASE_URL": "{provider}/v1",
    },
    "llm-shield-proxy": {
        "UPSTREAM_BASE_URL": "{provider}",
        "UPSTREAM_API_KEY": "unused",
        "VALID_VIRTUAL_KEYS": Server.key,
        "ANONYMOUS_USAGE_TRACKING": "false",
        "TELEMETRY_ENABLED": "false",
        "ENABLE_EXT_PROC": "false",
        "SHIELD_DEFAULT_MASKING_MODE": "STRUCTURAL_TAG",
    },
}


@contextmanager
def peer(name: str, folder: Path, provider_url: str) -> Iterator[Server]:
    port = free_port()
    command = [str(folder / name / "bin" / name), "--host", "127.0.0.1", "--port", str(port)]
    variables = {key: value.format(provider=provider_url) for key, value in PEERS[name].items()}
    with running(command, port, variables) as pid:
        yield Server(port, pid)
