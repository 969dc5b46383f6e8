"""The store that several machines share: PostgreSQL, with pgvector and full-text search."""
