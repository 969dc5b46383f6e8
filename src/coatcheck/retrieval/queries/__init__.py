"""The SQL of messages, documents and vectors."""
