"""Finding private values, swapping them for placeholders, and swapping them back."""
