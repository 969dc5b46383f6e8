"""Vector and keyword search over one owner's messages and documents."""
