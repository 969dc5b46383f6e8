"""Invented statements, and short ways to look at what was read."""

from coatcheck.formats.rows import Caution, Statement


def rows_of(found):
    parts = (each.rows if isinstance(each, Statement) else [each] for each in found)
    return [row for rows in parts for row in rows if not isinstance(row, Caution)]


def movements(rows):
    return [
        f"{row.statement.direction} {row.statement.amount}" if hasattr(row, "text") else row.reason
        for row in rows
    ]


def ofx(*transactions, account="10024471", more=""):
    """Each transaction is an id, a day of November 2026, an amount and a name."""
    listed = "".join(
        f"<STMTTRN><TRNTYPE>OTHER<DTPOSTED>202611{day:02}<TRNAMT>{amount}<FITID>{known_as}"
        f"<NAME>{name}</STMTTRN>\n"
        for known_as, day, amount, name in transactions
    )
    return (
        "OFXHEADER:100\nDATA:OFXSGML\n\n<OFX><STMTRS><CURDEF>USD"
        f"<BANKACCTFROM><ACCTID>{account}</BANKACCTFROM>\n"
        f"<BANKTRANLIST>{listed}</BANKTRANLIST>{more}</STMTRS></OFX>"
    )
