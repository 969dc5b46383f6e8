"""Documents, and the formats that they come in."""
