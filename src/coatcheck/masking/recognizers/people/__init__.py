"""People, found with word lists and the words around them. No model is needed."""
