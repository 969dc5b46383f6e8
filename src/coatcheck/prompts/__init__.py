"""Pure text: cleaning, the clean message format, token budgets and formulas."""
