"""Each route is a call to a flow. One that blocks runs on a worker thread."""
