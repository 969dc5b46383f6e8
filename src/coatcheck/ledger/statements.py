"""A bank statement's row as a reading. Its columns overrule what its words seem to say."""

from collections.abc import Sequence
from dataclasses import replace

from coatcheck.ledger.categories.words import category_by_words
from coatcheck.ledger.reading.facts import Balance, Payment, Reading, Topic
from coatcheck.masking.findings import Finding
from coatcheck.masking.kinds import NAME_KINDS
from coatcheck.masking.lexicon.tokens import tokenise
from coatcheck.masking.money.currencies import resolve_currency
from coatcheck.retrieval.readers.rows import StatementLine


def read_statement_line(
    line: StatementLine,
    from_words: Reading,
    findings: Sequence[Finding],
    text: str,
    currencies: Sequence[str],
) -> Reading:
    said = from_words.payment
    currency = resolve_currency(line.currency, currencies) if line.currency else None
    names = (text[f.start : f.end] for f in findings if f.kind in NAME_KINDS)
    is_refund = bool(said and said.is_refund and line.direction == "in")
    payment = Payment(
        direction="own" if said and said.direction == "own" else line.direction,
        amount=line.amount,
        currency=currency,
        party=(said and said.party) or next(names, None),
        # The narration holds the payment network's reference, which the bank's message quotes too.
        reference=(said and said.reference) or line.reference,
        is_refund=is_refund,
        way=line.direction,
        kind="reversal" if is_refund and said and said.kind == "reversal" else None,
    )
    payment = replace(payment, category=category_by_words(payment, tokenise(line.narration)))
    digits = "".join(filter(str.isdigit, line.account or ""))
    balance = None if line.balance is None else Balance(line.balance, currency)
    return Reading(Topic.PAYMENT, payment, balance, line.bank, digits[-4:] or None)
