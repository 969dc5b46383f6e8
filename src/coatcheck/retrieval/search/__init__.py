"""Vector and keyword search over one owner's messages, fused by rank."""
