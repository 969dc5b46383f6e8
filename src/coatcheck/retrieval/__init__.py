"""Reading messages, storing them, finding them again, and the ledger."""
