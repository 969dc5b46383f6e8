"""What a payment was for, worked out locally."""
