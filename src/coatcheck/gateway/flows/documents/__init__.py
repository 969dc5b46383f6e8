"""The knowledge base: taking documents in, looking after them, and grounding prompts in them."""
