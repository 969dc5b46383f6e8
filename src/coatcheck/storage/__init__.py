"""The encrypted store: keys, schema, migrations and one module of queries for each subject."""
