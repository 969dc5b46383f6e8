"""Finding messages and chunks of documents, by meaning and by keyword."""
