"""The shapes of each provider's protocol."""
