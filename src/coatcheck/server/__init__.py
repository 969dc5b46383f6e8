"""The HTTP server and the console. They only call the features."""
