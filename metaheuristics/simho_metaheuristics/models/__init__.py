"""Surrogate models, shared by heuristics and samplers."""
