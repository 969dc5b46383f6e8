"""Running the recognisers over a text. Pure: nothing here reads or writes the store."""
