"""Heuristics: each is a frozen dataclass of parameters that starts runs."""
