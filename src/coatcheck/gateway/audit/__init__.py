"""The hash-chained log of what left, and of what came back."""
