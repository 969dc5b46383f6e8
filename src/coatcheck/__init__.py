"""A local privacy gateway for cloud LLMs. The command and the HTTP API are its public surface."""
