"""What one message says happened. Pure, and built on the masker's findings."""
