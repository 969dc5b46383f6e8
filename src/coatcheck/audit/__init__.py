"""The hash-chained log of what left: appending, reviewing and verifying."""
