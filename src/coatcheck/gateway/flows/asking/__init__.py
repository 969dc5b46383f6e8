"""From a question to a restored answer: retrieve, mask, log, send, restore."""
