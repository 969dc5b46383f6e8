"""The commands for API keys."""

from datetime import datetime
from typing import Any

import click

from coatcheck.cli.invocation import (
    Command,
    Invocation,
    json_option,
    notice,
    owner_option,
    print_json,
    print_table,
    say,
    with_options,
)

_LIFTABLE = {
    "policy": None,
    "models": (),
    "requests_per_minute": None,
    "monthly_tokens": None,
    "expires": None,
}


@click.group()
def keys() -> None:
    """Create, list, change and revoke API keys."""


def choice_options(command: Command) -> Command:
    options = (
        click.option("--label", help="What the key is for. Auditors see it."),
        click.option("--policy", metavar="NAME", help="One of the settings' `policies`."),
        click.option(
            "--model",
            "models",
            multiple=True,
            help="Allow only this model. Repeat it; * is a wildcard.",
        ),
        click.option("--requests-per-minute", type=int, help="The most requests to providers."),
        click.option("--monthly-tokens", type=int, help="The most tokens in a month, in and out."),
        click.option("--expires", type=click.DateTime(["%Y-%m-%d"]), help="Its last day, in UTC."),
    )
    return with_options(command, options)


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {
        name: value.date() if isinstance(value, datetime) else value
        for name, value in options.items()
        if value not in (None, ())
    }


@keys.command()
@click.option(
    "--role",
    type=click.Choice(["proxy", "forwarder", "app", "service", "auditor", "admin"]),
    required=True,
)
@choice_options
@owner_option
@click.pass_obj
def create(invocation: Invocation, /, role: str, **options: Any) -> None:
    """Print a new key, once."""
    from coatcheck.admin.keys import KeyChoices, Role, create_key

    choices = KeyChoices(**_given(options))
    created = create_key(invocation.services, Role(role), invocation.owner, choices)
    say(created.key)
    notice(f"Created {created.details.id}. Keep the key: it cannot be shown again.")


@keys.command()
@click.argument("key_id", metavar="ID")
@choice_options
@click.option(
    "--without",
    type=click.Choice([name.replace("_", "-") for name in _LIFTABLE]),
    multiple=True,
    help="Take this off.",
)
@click.pass_obj
def change(
    invocation: Invocation, /, key_id: str, without: tuple[str, ...], **options: Any
) -> None:
    """Change a key's label, policy, limits or last day."""
    from coatcheck.admin.keys import change_key

    lifted = {name: off for name, off in _LIFTABLE.items() if name.replace("_", "-") in without}
    if not (changes := lifted | _given(options)):
        raise click.UsageError("Give what is to change.")
    say(f"Changed {change_key(invocation.services, key_id, changes).id}.")


@keys.command("list")
@json_option
@click.pass_obj
def list_(invocation: Invocation, as_json: bool) -> None:
    """List the keys, with their use and without their secrets."""
    from coatcheck.admin.keys import list_keys

    found = list_keys(invocation.services.store)
    if as_json:
        print_json(found)
        return
    rows = (
        (
            *(k.id, k.role, k.owner, k.label, k.policy, str(k.limits), k.created_at.date()),
            f"revoked {k.revoked_at.date()}" if k.revoked_at else k.expires,
            k.last_used_at and k.last_used_at.date(),
            f"{k.tokens_this_month:,}",
        )
        for k in found
    )
    headings = ("Id", "Role", "Owner", "Label", "Policy", "Limits", "Created", "Ends", "Last used")
    print_table((*headings, ">Tokens this month"), rows)


@keys.command()
@click.argument("key_id", metavar="ID")
@click.pass_obj
def revoke(invocation: Invocation, key_id: str) -> None:
    """Revoke a key, at once and for good."""
    from coatcheck.admin.keys import revoke_key

    say(f"Revoked {revoke_key(invocation.services.store, key_id).id}.")
