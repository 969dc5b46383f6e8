"""What every command shares: settings, the services and the owner."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from coatcheck.admin.services import Services
    from coatcheck.owners.caller import Caller
    from coatcheck.retrieval.queries.sources import Scoping
    from coatcheck.settings import Settings

Command = TypeVar("Command", bound=Callable[..., Any])


@dataclass
class Invocation:
    flags: dict[str, object]
    owner: str | None = None
    session: str | None = None
    project: str | None = None
    doc_type: str | None = None
    audience: str | None = None

    def scoping(self, with_retired: bool = False) -> "Scoping":
        from coatcheck.retrieval.queries.sources import Scoping

        return Scoping(self.project, self.doc_type, self.audience, with_retired)

    @cached_property
    def settings(self) -> "Settings":
        from coatcheck.settings import load_settings

        return load_settings(self.flags)

    @cached_property
    def services(self) -> "Services":
        from coatcheck.admin.services import Services

        services = Services(self.settings)
        click.get_current_context().find_root().call_on_close(services.close)
        return services

    @cached_property
    def caller(self) -> "Caller":
        return self.services.caller("me" if self.owner is None else self.owner, "cli", self.session)


def _sets_invocation(context: click.Context, option: click.Parameter, value: str | None) -> None:
    if value is not None:
        setattr(context.obj, str(option.name), value)


class _Day(click.ParamType[date]):
    name = "YYYY-MM-DD"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> date:
        try:
            return date.fromisoformat(str(value))
        except ValueError:
            self.fail("write a day as 2025-11-15.", param, ctx)


DAY = _Day()

owner_option = click.option(
    "--owner",
    metavar="NAME",
    expose_value=False,
    callback=_sets_invocation,
    help="Whose data to use.  [default: me]",
)
session_option = click.option(
    "--session",
    metavar="NAME",
    expose_value=False,
    callback=_sets_invocation,
    help="Number placeholders apart from the owner's others.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
date_order_option = click.option(
    "--date-order",
    type=click.Choice(["day-first", "month-first"]),
    help="How to read 03/04/2025 where the file does not tell.",
)


def scoping_options(command: Command) -> Command:
    helps = {
        "--audience": "Whom the documents are for.",
        "--doc-type": "The type of the documents.",
        "--project": "The project of the documents.",
    }
    for name, text in helps.items():
        command = click.option(
            name, metavar="NAME", expose_value=False, callback=_sets_invocation, help=text
        )(command)
    return command


def period_options(command: Command) -> Command:
    since = click.option("--since", type=DAY, help="The first day.")
    until = click.option("--until", type=DAY, help="The last day.")
    return since(until(command))
