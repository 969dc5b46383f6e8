"""An owner's ledger, filled and asked through the real flows."""
# ruff: noqa: E501 - a message reads best on one line

from coatcheck.ingest.imports import post_messages
from coatcheck.ledger.formulas.functions import ledger_functions
from coatcheck.ledger.listing import Filters, list_entries, list_unread
from coatcheck.ledger.questions.answers import answer_locally
from coatcheck.ledger.standing import check_ledger, list_accounts
from coatcheck.prompts.formulas.calculation import work_out


class Ledger:
    def __init__(self, services, owner="me"):
        self.services = services
        self._owner = owner

    @property
    def caller(self):
        return self.services.caller(self._owner, "test")

    def add(self, *rows, **options):
        """Each row is an id, a sender, a time and a text."""
        fields = ("id", "sender", "received_at", "text")
        messages = [dict(zip(fields, row, strict=True)) for row in rows]
        assert post_messages(self.services.intake(), self.caller, messages, **options).skipped == 0

    def entries(self):
        return {
            e.id: e for e in list_entries(self.services.ledgers, self.caller, Filters()).entries
        }

    def unread(self):
        return list_unread(self.services.ledgers, self.caller)

    def accounts(self):
        return {
            account.id: account for account in list_accounts(self.services.ledgers, self.caller)
        }

    def check(self):
        return check_ledger(self.services.ledgers, self.caller)

    def answer(self, question):
        self.services.ledgers.bring_up_to_date(self.caller.owner)
        return answer_locally(question, self.services.store, self.caller.owner)

    def work_out(self, formula):
        self.services.ledgers.bring_up_to_date(self.caller.owner)
        return work_out(formula, {}, ledger_functions(self.services.store, self.caller.owner))

    def result(self, formula):
        calculation = self.work_out(formula).calculation
        return calculation.result or f"error: {calculation.error}"


YEAR = [
    ("lunch", "HDFCBK", "2025-10-05T13:00", "Paid Rs 450.50 to SWIGGY from HDFC Bank a/c XX4417. Avl bal Rs 9,000"),
    ("supper", "HDFCBK", "2025-11-01T00:10", "Paid Rs 300 to Swiggy Ltd from HDFC Bank a/c XX4417"),
    ("shoes", "AXISBK", "2025-11-10T10:00", "Spent INR 4,000 on Axis Bank Card XX7315 at MYNTRA"),
    ("back", "AXISBK", "2025-11-20T10:00", "Refund of INR 1,000 from MYNTRA credited to Axis Bank Card XX7315"),
    ("film", "AXISBK", "2025-11-21T10:00", "Spent USD 15.49 on Axis Bank Card XX7315 at NETFLIX"),
    ("wire", "HDFCBK", "2025-11-30T23:50", "Sent Rs 2,000 to Ilse Varga from HDFC Bank a/c XX4417. Fee Rs 5. Avl bal Rs 6,695"),
    ("pay", "SBIBNK", "2025-12-01T09:00", "Salary of Rs 50,000 from LANTERN LABS credited to SBI a/c XX2268. Avl bal Rs 51,000"),
    ("bill", "AXISBK", "2025-12-02T09:00", "Payment of INR 3,000 received towards your Axis Bank Credit Card XX7315"),
    ("code", "AXISBK", "2025-12-03T09:00", "481920 is your OTP for INR 9,999 at MYNTRA"),
]  # fmt: skip
