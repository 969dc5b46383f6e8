"""The edges (CLI, HTTP) over the flows (import, ask) over egress, dialects and audit."""
