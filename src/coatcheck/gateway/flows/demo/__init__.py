"""The main job on invented messages, in a data folder of its own."""
