"""Faults, brought about for real, and checks that Coatcheck keeps its promises under them."""
