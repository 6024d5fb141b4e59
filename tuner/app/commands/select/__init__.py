"""`simho select`, and its actions."""
