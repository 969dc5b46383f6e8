"""Every route, with requests that schemathesis makes from the gateway's own schema."""

from collections import Counter
from contextlib import suppress

import httpx
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis.errors import Unsatisfiable
from schemathesis import APIOperation, Case, GenerationMode

from benchmarks.faults.site import Site
from benchmarks.faults.traffic import Traffic


def generated_requests(site: Site, examples: int, first_seed: int = 1) -> str:
    """For each route, `examples` requests that fit the schema, and as many that do not."""
    statuses: Counter[int] = Counter()
    with site.serving() as server:
        Traffic(site).send_each(server.client)
        schema = schemathesis.openapi.from_dict(server.client.get("/schema/openapi.json").json())
        operations = [result.ok() for result in schema.get_all_operations()]
        for operation in operations:
            known = _real_ids(server.client)
            for mode in GenerationMode:
                for number, case in enumerate(_cases(operation, mode, examples, first_seed)):
                    if number % 2:  # An id that is made up gets no further than 404.
                        case.path_parameters |= {
                            name: known[name] for name in known.keys() & case.path_parameters.keys()
                        }
                    response = _send(server.client, case)
                    told = f"{operation.label}: {response.text[:300]} for {case!r:.1000}"
                    assert not response.is_server_error, told
                    statuses[response.status_code] += 1
        site.run("audit", "verify")
    counted = ", ".join(f"{count:,} × {status}" for status, count in sorted(statuses.items()))
    return f"{statuses.total():,} requests to {len(operations)} routes gave {counted}"


def _real_ids(client: httpx.Client) -> dict[str, str]:
    """Made anew for each route, since the one before may have deleted them."""
    client.post("/v1/sms", json={"messages": [{"id": "m", "text": "Paid Rs 5 to Nuala Fenn"}]})
    added = client.post("/api/rag/ingest", json={"title": "Leave", "text": "Ask Oren Takeda."})
    return {
        "message_id": "m",
        "source_id": added.json()["files"][0]["source_id"],
        "audit_id": client.get("/v1/audit").json()[0]["id"],
    }


def _cases(operation: APIOperation, mode: GenerationMode, count: int, first: int) -> list[Case]:
    cases: list[Case] = []

    @seed(first)
    @settings(
        max_examples=count,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(operation.as_strategy(mode))
    def collect(case: Case) -> None:
        cases.append(case)

    with suppress(Unsatisfiable):  # A route that takes nothing has no wrong request.
        collect()
    assert cases or mode is GenerationMode.NEGATIVE, f"No request fits {operation.label}."
    return cases


def _send(client: httpx.Client, case: Case) -> httpx.Response:
    """With the site's own key, in place of one that schemathesis made up."""
    for name in ("Authorization", "x-api-key"):
        case.headers.pop(name, None)
    key = {"authorization": client.headers["authorization"]}
    response = case.call(str(client.base_url), headers=key, timeout=client.timeout.read)
    return httpx.Response(response.status_code, content=response.content)
