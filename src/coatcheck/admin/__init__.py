"""What an operator does: keys, erasure, backups, health and the demo."""
