"""The ledger's functions for formulas. Their results stay on this machine."""
