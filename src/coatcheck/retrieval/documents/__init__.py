"""The knowledge base: reading documents, keeping them, and finding what is private in them."""
