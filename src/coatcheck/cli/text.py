"""mask, unmask and clean: from standard input to standard output."""

import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING

import click
from rich.text import Text

from coatcheck.cli.invocation import (
    Invocation,
    colour_of,
    console,
    notices,
    owner_option,
    print_table,
    printable,
    say,
    session_option,
    with_placeholders,
    write_exactly,
)
from coatcheck.errors import InvalidInput, TooLarge

if TYPE_CHECKING:
    from coatcheck.masking.masker import MaskedText

_MOST_BYTES = 32 * 1024 * 1024

jsonl_option = click.option(
    "--jsonl", is_flag=True, help='Read {"text": …} lines, and write JSON lines.'
)


@click.command()
@click.option(
    "--profile", type=click.Choice(["strict", "balanced"]), default="strict", show_default=True
)
@jsonl_option
@click.option("--explain", is_flag=True, help="Show what was caught, and by which rule.")
@owner_option
@session_option
@click.pass_obj
def mask(invocation: Invocation, profile: str, jsonl: bool, explain: bool) -> None:
    """Swap private values for placeholders."""
    from coatcheck.gateway.text import mask_text
    from coatcheck.masking.detection.scan import Profile

    for text in _json_texts() if jsonl else [_whole_text()]:
        masked = mask_text(invocation.services.scanner(), invocation.caller, text, Profile(profile))
        if jsonl:
            spans = [span._asdict() for span in masked.spans]
            if not explain:
                spans = [{name: v for name, v in span.items() if name != "rule"} for span in spans]
            _write_line({"text": masked.text, "spans": spans})
        elif explain:
            _explain(text, masked)
        else:
            write_exactly(masked.text)


@click.command()
@jsonl_option
@owner_option
@session_option
@click.pass_obj
def unmask(invocation: Invocation, jsonl: bool) -> None:
    """Swap placeholders back for their values."""
    from coatcheck.gateway.text import unmask_text

    for text in _json_texts() if jsonl else [_whole_text()]:
        restored = unmask_text(invocation.services.scanner(), invocation.caller, text)
        if jsonl:
            _write_line(asdict(restored))
        else:
            write_exactly(restored.text)
            notices(restored.warnings)


@click.command()
def clean() -> None:
    """Turn a raw retrieval log into numbered, quoted lines. It does not mask."""
    from coatcheck.formats.decoding import decode_text
    from coatcheck.prompts.cleaning import split_log
    from coatcheck.prompts.layout import numbered

    messages = split_log(decode_text(_all_input()).splitlines())
    write_exactly("".join(f"{line}\n" for line in numbered([message.text for message in messages])))


def _all_input() -> bytes:
    return _within_limit(sys.stdin.buffer.read(_MOST_BYTES + 1))


def _within_limit(data: bytes) -> bytes:
    if len(data) > _MOST_BYTES:
        raise TooLarge(f"The input is over {_MOST_BYTES >> 20} MB. Send it in smaller parts.")
    return data


def _whole_text() -> str:
    """UTF-8 is taken as it is, so that unmasking gives back the very same bytes."""
    from coatcheck.formats.decoding import decode_text

    data = _all_input()
    try:
        return data.decode()
    except UnicodeDecodeError:
        return decode_text(data)


def _json_texts() -> Iterator[str]:
    stream = sys.stdin.buffer
    for number, line in enumerate(iter(lambda: stream.readline(_MOST_BYTES + 1), b""), start=1):
        if not _within_limit(line).strip():
            continue
        try:
            text = json.loads(line)["text"]
        except (ValueError, KeyError, TypeError, RecursionError):
            text = None
        if not isinstance(text, str):
            raise InvalidInput(f'Line {number} is not JSON in UTF-8 of the form {{"text": "…"}}.')
        yield text


def _write_line(content: object) -> None:
    write_exactly(json.dumps(content) + "\n")


def _explain(text: str, masked: "MaskedText") -> None:
    shown, cursor, rows = Text(), 0, []
    for span in masked.spans:
        value = Text(printable(text[span.start : span.end]), f"bold reverse {colour_of(span.kind)}")
        shown.append(printable(text[cursor : span.start])).append(value)
        rows.append((value, with_placeholders(span.placeholder), span.kind, span.rule))
        cursor = span.end
    console().print(shown.append(printable(text[cursor:].rstrip())), soft_wrap=True)
    console().print(with_placeholders(masked.text.rstrip()), soft_wrap=True)
    say()
    if rows:
        print_table(("Caught", "Placeholder", "Kind", "Rule"), rows)
    else:
        say("Nothing was caught.")
