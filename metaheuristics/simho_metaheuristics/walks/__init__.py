"""Walks: a current solution with its neighbourhood, which discrete heuristics steer."""
