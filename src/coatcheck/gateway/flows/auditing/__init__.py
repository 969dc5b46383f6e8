"""Reviewing what left. An auditor sees only what the provider saw."""
