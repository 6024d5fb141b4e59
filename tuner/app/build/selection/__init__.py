"""The data that the keys of `simho features` and `simho select` name."""
