"""The command. It only calls the features."""
