"""Bank statements: tables, the standard formats, and PDFs."""
