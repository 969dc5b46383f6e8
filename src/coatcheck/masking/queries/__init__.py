"""The SQL of the vault and of known names."""
