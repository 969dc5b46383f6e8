"""The encrypted store: keys, the schema, migrations and the two databases."""
