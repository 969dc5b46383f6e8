"""Bytes to records: phone exports, statements and documents. Nothing here opens a store."""
