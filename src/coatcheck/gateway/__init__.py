"""All that may leave this machine. exchange.py is the only way out."""
