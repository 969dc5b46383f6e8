"""What every command shares: its options, its services, and writing to a terminal."""

import json
import re
import sys
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import click
import msgspec
from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn
from rich.table import Column, Table
from rich.text import Text

from coatcheck.masking.values import PLACEHOLDER

if TYPE_CHECKING:
    from coatcheck.admin.services import Services
    from coatcheck.owners.owner import Caller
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


def with_options(command: Command, options: Sequence[Callable[[Command], Command]]) -> Command:
    """`--help` lists them in this order."""
    for option in reversed(options):
        command = option(command)
    return command


def period_options(command: Command) -> Command:
    since = click.option("--since", type=DAY, help="The first day.")
    until = click.option("--until", type=DAY, help="The last day.")
    return since(until(command))


# Writing to a terminal. Results go to standard output, and notices to standard error.
# A message must not be able to move the cursor, or turn the line round.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_COLOURS = ("cyan", "magenta", "blue", "yellow", "red", "bright_cyan", "bright_magenta")
_WIDTH_WHEN_PIPED = 120
_SECONDS_BETWEEN_LINES = 10


def console(*, stderr: bool = False) -> Console:
    is_terminal = (sys.stderr if stderr else sys.stdout).isatty()
    return Console(stderr=stderr, highlight=False, width=None if is_terminal else _WIDTH_WHEN_PIPED)


def printable(text: str) -> str:
    return _CONTROLS.sub("", text)


def say(text: str = "", *, end: str = "\n") -> None:
    click.echo(printable(text) + end, nl=False)


def notice(text: str) -> None:
    click.secho(printable(text), err=True, fg="yellow")


def notices(texts: Iterable[str]) -> None:
    for text in texts:
        notice(text)


def print_json(value: object) -> None:
    click.echo(json.dumps(msgspec.to_builtins(value), ensure_ascii=False, indent=2))


def write_exactly(text: str) -> None:
    """With no change of line ends or encoding."""
    sys.stdout.buffer.write(text.encode("utf-8", "surrogatepass"))
    sys.stdout.buffer.flush()


def colour_of(kind: str) -> str:
    return "green" if kind == "amount" else _COLOURS[zlib.crc32(kind.encode()) % len(_COLOURS)]


def with_placeholders(masked: str) -> Text:
    text = Text(printable(masked))
    for match in PLACEHOLDER.finditer(text.plain):
        text.stylize(f"bold {colour_of(match['kind'])}", *match.span())
    return text


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], *, lines: bool = False
) -> None:
    """A heading that starts with `>` is aligned right. Cells are text, never markup."""
    columns = (
        Column(
            h.lstrip(">"),
            justify="right" if h.startswith(">") else "left",
            overflow="fold",
            no_wrap=h in ("Id", "Time (UTC)"),  # An id is copied into the next command.
        )
        for h in headings
    )
    table = Table(
        *columns,
        box=box.HORIZONTALS if lines else box.SIMPLE_HEAD,
        show_edge=False,
        show_lines=lines,
    )
    for row in rows:
        table.add_row(*map(_cell, row))
    console().print(table)


def _cell(value: object) -> Text:
    return (
        value if isinstance(value, Text) else Text(printable("" if value is None else str(value)))
    )


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int | None], None]]:
    columns = (SpinnerColumn(), "{task.description}", BarColumn(), MofNCompleteColumn())
    errors = console(stderr=True)
    if not errors.is_terminal:
        yield _progress_lines()
        return
    with Progress(*columns, console=errors, transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda stage, done, total: bar.update(
            task, description=stage, completed=done, total=total
        )


def _progress_lines() -> Callable[[str, int, int | None], None]:
    """For a log: a line now and then, and none for a short run."""
    last = time.monotonic()

    def show(stage: str, done: int, total: int | None) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            click.echo(f"{stage}: {done:,}" + (f" of {total:,}" if total else ""), err=True)

    return show
