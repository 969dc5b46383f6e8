"""Finding the private values of a whole document, its tables and its name."""
