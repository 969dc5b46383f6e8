"""What the operator decides about each kind of value."""
