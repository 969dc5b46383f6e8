"""Calculations that a model writes over values it cannot see, worked out here in `Decimal`."""
