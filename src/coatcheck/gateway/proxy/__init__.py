"""Relaying an app's own request to its provider."""
