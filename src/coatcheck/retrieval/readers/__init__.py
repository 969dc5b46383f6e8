"""Readers for the files that phones, backup apps and banks write."""
