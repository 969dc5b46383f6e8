"""The table of functions that a formula may call when asking."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import get_args

from coatcheck.ledger.book import Book
from coatcheck.ledger.formulas import picks, sums
from coatcheck.ledger.formulas.query import Query
from coatcheck.ledger.table import Order
from coatcheck.prompts.formulas.arguments import Arguments
from coatcheck.prompts.formulas.lookups import Coverage, Lookup, LookupFunction, Result
from coatcheck.prompts.formulas.syntax import FormulaError
from coatcheck.retrieval.message import Message
from coatcheck.retrieval.owner import Owner
from coatcheck.storage.store import Store

_LedgerFunction = Callable[[Query, Arguments], Lookup]

_FUNCTIONS: dict[str, _LedgerFunction] = {
    "total": sums.total,
    "count": sums.count,
    "average": sums.average,
    "breakdown": sums.breakdown,
    "list": picks.listing,
    "balance": picks.balance,
    "gaps": picks.gaps,
    **{order: partial(picks.pick, order) for order in get_args(Order)},
}


def ledger_functions(store: Store, owner: Owner) -> dict[str, LookupFunction]:
    def call(function: _LedgerFunction, given: Mapping[str, Result]) -> Lookup:
        with store.reading() as tx:
            return function(Query(Book(tx, owner)), Arguments(given))

    return {name: partial(call, function) for name, function in _FUNCTIONS.items()}


def message_functions(retrieved: Sequence[Message], owner: Owner) -> dict[str, LookupFunction]:
    """The time and the sender of a retrieved message, which cleaning kept from the model."""

    def received(message: Message) -> str | None:
        time = message.received_at
        return f"{time.astimezone(owner.zone):%Y-%m-%d %H:%M}" if time else None

    def sender(message: Message) -> str | None:
        return "you" if message.outgoing else message.contact_name or message.sender

    def call(read: Callable[[Message], str | None], given: Mapping[str, Result]) -> Lookup:
        arguments = Arguments(given)
        number = arguments.whole_number("message", len(retrieved))
        arguments.finish()
        if number is None:
            raise FormulaError("it needs the number of a retrieved message")
        message = retrieved[number - 1]
        return Lookup(read(message) or "unknown", Coverage(f"message {number}", 1, [message.id]))

    return {"received": partial(call, received), "sender": partial(call, sender)}
