"""Tables, settings and commands, read as pairs of a label and a span."""
