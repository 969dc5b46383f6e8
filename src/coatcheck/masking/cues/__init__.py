"""What the words of a bank message say happened, for the masker and the ledger alike."""
