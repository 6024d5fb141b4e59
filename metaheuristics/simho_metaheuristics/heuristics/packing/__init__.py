"""The heuristics for bin packing alone."""
