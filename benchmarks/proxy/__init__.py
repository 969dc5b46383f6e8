"""What the proxy adds to a request, beside its peers in the same run."""
