"""Settles from a whole file whether 03/04/2025 is in April or in March."""

from collections.abc import Iterable
from dataclasses import replace

from coatcheck.errors import InvalidInput
from coatcheck.retrieval.readers.dates import is_dotted, possible_orders
from coatcheck.retrieval.readers.rows import DateOrder, ReadOptions

_OPTION = "--date-order day-first|month-first"


def settle_date_order(dates: Iterable[tuple[str, str]], options: ReadOptions) -> ReadOptions:
    """Takes every date of a file with its place, and gives the options to read them with."""
    shown_at: dict[DateOrder, str] = {}
    ambiguous_at = None
    for place, spelling in dates:
        orders = possible_orders(spelling)
        if len(orders) == 1:
            shown_at.setdefault(orders[0], place)
        elif orders and ambiguous_at is None and not is_dotted(spelling):
            ambiguous_at = place

    if options.date_order:
        if shown_at and options.date_order not in shown_at:
            [(order, place)] = shown_at.items()
            raise InvalidInput(
                f"The date at {place} is {order}, not {options.date_order}. "
                f"Leave out --date-order, or give --date-order {order}."
            )
        return options
    if len(shown_at) > 1:
        raise InvalidInput(
            f"The date at {shown_at['day-first']} is day-first, but the one at "
            f"{shown_at['month-first']} is month-first. Correct the file, or give {_OPTION}."
        )
    if ambiguous_at and not shown_at:
        raise InvalidInput(
            f"The date at {ambiguous_at} could be day-first or month-first, and no other date "
            f"in the file settles it. Give {_OPTION}."
        )
    return replace(options, date_order=next(iter(shown_at), None))
