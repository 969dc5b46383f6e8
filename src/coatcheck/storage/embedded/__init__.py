"""The default store: one SQLCipher file, with FTS5 for keywords."""
