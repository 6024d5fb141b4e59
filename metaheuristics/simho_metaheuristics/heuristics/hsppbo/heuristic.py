"""H-SPPBO as a heuristic."""

from collections.abc import Sequence

from numpy.random import Generator

from simho_metaheuristics.core.protocols import Run, Solution
from simho_metaheuristics.heuristics.hsppbo.parameters import Parameters
from simho_metaheuristics.heuristics.hsppbo.run import HSPPBORun
from simho_metaheuristics.problems.tsp.static import TSP


class HSPPBO(Parameters):
    def start(self, problem: TSP, initial: Sequence[Solution], rng: Generator) -> Run:
        self.check(problem)
        return HSPPBORun(self, problem, initial, rng)
