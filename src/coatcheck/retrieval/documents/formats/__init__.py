"""One reader for each format of document. All work on bytes in memory."""
