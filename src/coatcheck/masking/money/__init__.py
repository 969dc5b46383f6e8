"""Reading amounts: numbers, number words and currencies."""
