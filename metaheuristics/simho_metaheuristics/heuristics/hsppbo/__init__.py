"""Hierarchical simple probabilistic population-based optimization (Kupfer et al. 2021)."""

from simho_metaheuristics.heuristics.hsppbo.heuristic import HSPPBO

__all__ = ["HSPPBO"]
