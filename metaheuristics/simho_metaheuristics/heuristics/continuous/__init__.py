"""Local searches and evolution strategies for boxes."""
