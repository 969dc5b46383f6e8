"""What Coatcheck does. The CLI and the HTTP routes are thin callers of these."""
