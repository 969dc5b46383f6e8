"""Putting values back into what a model wrote, each in the form that its place needs."""
