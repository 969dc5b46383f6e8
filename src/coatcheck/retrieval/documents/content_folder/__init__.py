"""The `rag_content/` folder: chunks as text files, with a manifest of their links."""
