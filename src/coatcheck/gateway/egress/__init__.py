"""The one way out. Nothing else in Coatcheck opens a connection."""
