"""The routes, by the feature that they call."""
