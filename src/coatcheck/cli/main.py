"""The command's entry point."""

import io
import os
import sys
from pathlib import Path

import click

from coatcheck.cli import (
    admin,
    ask,
    audit,
    documents,
    imports,
    keys,
    ledger,
    messages,
    rights,
    text,
)
from coatcheck.cli.invocation import Invocation, printable
from coatcheck.cli.ledger import preferences
from coatcheck.errors import CoatcheckError, describe_crash


class _ErrorsWithoutTracebacks(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except CoatcheckError as error:
            raise click.ClickException(printable(str(error))) from None
        except Exception as error:
            crash = describe_crash(error)
            raise click.ClickException(
                f"Coatcheck has a bug ({crash}). Please report it."
            ) from None


@click.group(
    cls=_ErrorsWithoutTracebacks,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.option("--home", type=Path, help="The data folder.  [default: ~/.coatcheck]")
@click.option(
    "--config", type=Path, help="A settings file.  [default: settings.yaml in the data folder]"
)
@click.option("--policy", type=Path, help="A masking policy.")
@click.option("--owner", metavar="NAME", help="Whose data to use.  [default: me]")
@click.version_option(package_name="coatcheck")
@click.pass_context
def coatcheck(context: click.Context, /, owner: str | None, **flags: object) -> None:
    """Ask a cloud LLM about your messages and documents, while their private values stay here."""
    context.obj = Invocation(flags, owner)


for _command in (
    *(admin.setup, admin.doctor, admin.serve, ask.demo),
    *(imports.import_, imports.imports),
    *(messages.search, messages.delete, messages.reindex, ask.ask),
    *(documents.sources, documents.citations),
    *(text.mask, text.unmask, text.clean),
    *(ledger.ledger, preferences, keys.keys, audit.audit),
    *(rights.export, rights.forget),
    *(admin.backup, admin.restore, admin.rotate_key, admin.master_key, admin.move_to_postgres),
):
    coatcheck.add_command(_command)


def main() -> None:
    # Must be set before the libraries that read them are imported.
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    os.environ["PYTHONSAFEPATH"] = "1"  # Workers must import nothing from the current folder.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A terminal may lack a message's script.
    coatcheck()
