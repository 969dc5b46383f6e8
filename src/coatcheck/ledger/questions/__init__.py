"""Understanding common questions without a model. What is only partly understood is not."""
