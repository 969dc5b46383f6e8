"""keys create, list and revoke."""

import click

from coatcheck.gateway.edges.cli.invocation import Invocation, json_option, owner_option
from coatcheck.gateway.edges.cli.terminal import notice, print_json, print_table, say


@click.group()
def keys() -> None:
    """Create, list and revoke API keys."""


@keys.command()
@click.option("--role", type=click.Choice(["app", "service", "auditor", "admin"]), required=True)
@click.option("--label", default="", help="A note on what the key is for.")
@click.option("--policy", metavar="NAME", help="One of the settings' `policies`.")
@click.option(
    "--model", "models", multiple=True, help="Allow only this model. Repeat it; * is a wildcard."
)
@click.option("--requests-per-minute", type=int, help="The most requests to providers.")
@owner_option
@click.pass_obj
def create(
    invocation: Invocation,
    role: str,
    label: str,
    policy: str | None,
    models: tuple[str, ...],
    requests_per_minute: int | None,
) -> None:
    """Print a new key, once."""
    from coatcheck.gateway.flows.keys import Role, create_key
    from coatcheck.gateway.flows.limits import Limits

    limits = Limits(models, requests_per_minute)
    created = create_key(
        invocation.runtime, Role(role), invocation.owner, label, policy=policy, limits=limits
    )
    say(created.key)
    notice(f"Created {created.details.id}. Keep the key: it cannot be shown again.")


@keys.command("list")
@json_option
@click.pass_obj
def list_(invocation: Invocation, as_json: bool) -> None:
    """List the keys, without their secrets."""
    from coatcheck.gateway.flows.keys import list_keys

    found = list_keys(invocation.runtime)
    if as_json:
        print_json(found)
        return
    rows = (
        (
            k.id,
            k.role,
            k.owner,
            k.label,
            k.policy,
            str(k.limits),
            k.created_at.date(),
            k.revoked_at and k.revoked_at.date(),
        )
        for k in found
    )
    print_table(("Id", "Role", "Owner", "Label", "Policy", "Limits", "Created", "Revoked"), rows)


@keys.command()
@click.argument("key_id", metavar="ID")
@click.pass_obj
def revoke(invocation: Invocation, key_id: str) -> None:
    """Revoke a key, at once and for good."""
    from coatcheck.gateway.flows.keys import revoke_key

    say(f"Revoked {revoke_key(invocation.runtime, key_id).id}.")
