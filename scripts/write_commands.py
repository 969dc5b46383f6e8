"""Writes docs/commands.md from the command's own help."""

from collections.abc import Iterator
from pathlib import Path

import click

from coatcheck.cli.main import coatcheck


def _sections(context: click.Context) -> Iterator[str]:
    yield f"## {context.command_path}\n\n```\n{context.get_help()}\n```\n"
    for name, command in sorted(getattr(context.command, "commands", {}).items()):
        yield from _sections(click.Context(command, context, name))


def reference() -> str:
    root = click.Context(
        coatcheck, info_name="coatcheck", terminal_width=100, help_option_names=["-h", "--help"]
    )
    return "\n".join(
        ["# Commands\n\n`make docs` writes this page from `--help`.\n", *_sections(root)]
    )


if __name__ == "__main__":
    (Path(__file__).parents[1] / "docs" / "commands.md").write_text(reference(), encoding="utf-8")
