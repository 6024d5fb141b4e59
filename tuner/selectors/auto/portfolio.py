"""Which lanes there are, from the domain, the budget and the heuristics on offer."""

import math
from collections.abc import Iterator
from dataclasses import replace

from simho_metaheuristics.core.domains import Box
from simho_metaheuristics.core.space import Space
from simho_metaheuristics.heuristics.continuous.cmaes import usual_size
from tuner.core.scope import Scope
from tuner.selectors.auto import openers
from tuner.selectors.auto.lanes import Lane
from tuner.selectors.auto.openers import Evolve, Restart
from tuner.selectors.draws import population_of

EVOLUTION = ("lq_cmaes", "cmaes")
RESERVES = {
    *(*EVOLUTION, "nelder_mead", "slsqp", "bfgs", "trust_region", "coordinate_search"),
    *("de", "ga", "pso", "bo", "turbo", "random_search"),
    *("annealing", "tabu", "local_search", "vns", "discrete_ga", "compact_ga"),
    *("paco", "sso", "hsppbo", "hyper_heuristic"),
}
"""These run only where a rule below calls for them, or if the user has picked them."""
DISCRETE = {
    "tsp": {"ils": 1.0, "discrete_ga": 0.5},
    "permutation": {"ils": 1.0, "annealing": 0.5, "tabu": 0.2},
    "bits": {"ils": 1.0, "annealing": 1.0, "tabu": 0.5, "discrete_ga": 0.5},
}
"""The weights of heuristics, by the first trait that the problem has."""
OTHER_WEIGHT = 0.3
FEW_ATTEMPTS = 4
"""With fewer, none can be spared for a probe."""
TSP_TURN = 1000
"""An evaluation is as many moves as there are cities, so this suits any size."""


def portfolio(scope: Scope) -> list[Lane]:
    """In the order of their first turns."""
    rules, offered = _Rules(scope), scope.heuristics
    if len(offered) == 1:
        return [rules.alone(next(iter(offered)))]
    lanes = [lane for lane in rules.lanes() if lane.heuristic in offered]
    lasting = {lane.heuristic for lane in lanes if lane.max_runs == math.inf}
    # Nobody who picks heuristics keeps both random search and most of the others.
    picked = "random_search" not in offered or len(offered) < 7 or not lasting
    others = [name for name in offered if name not in lasting and (picked or name not in RESERVES)]
    return lanes + [rules.plain(name, OTHER_WEIGHT) for name in others]


class _Rules:
    def __init__(self, scope: Scope) -> None:
        self.scope, self.problem = scope, scope.problem
        self.size = max(getattr(scope.problem.domain, "size", 10), 1)
        self.units = scope.budget.units or math.inf
        self.turn = TSP_TURN if "tsp" in scope.problem.traits else 10 * (self.size + 1)
        self.workers = getattr(scope.problem, "parallel", 1)
        self.noisy = getattr(scope.problem, "noisy", False)

    def lanes(self) -> Iterator[Lane]:
        domain = self.problem.domain
        if not isinstance(domain, Box | Space):
            weights = next((DISCRETE[t] for t in DISCRETE if t in self.problem.traits), {})
            return (self.plain(name, weight) for name, weight in weights.items())
        if self.noisy or (self.scope.budget.attempts or math.inf) < FEW_ATTEMPTS:
            return iter([self.evolution()])
        if isinstance(domain, Space):
            return self.mixed()
        return self.constrained() if getattr(self.problem, "constrained", False) else self.box()

    def alone(self, name: str) -> Lane:
        """One heuristic, run as its user would: to the end, and then again."""
        lane = replace(self.plain(name, 1), turn=10 * self.turn, patient=True)
        if name in EVOLUTION:
            return replace(lane, opener=Evolve(self.population(least=2), warm=False))
        return replace(lane, opener=Restart(adapts="dynamic_tsp" in self.problem.traits))

    def plain(self, name: str, weight: float) -> Lane:
        spec = self.scope.heuristics.get(name)
        batches = spec and name != "discrete_ga"  # it breeds one child at a time
        width = population_of(spec, spec.space.default, self.scope) if spec and batches else 1
        if spec and "batch" in {*spec.settings, *spec.space.parameters}:
            width = self.workers
        width = width or (self.size if name == "coordinate_search" else 1)
        # The heuristics that know their problem gain most from one long run.
        patient = bool(self.problem.traits & {"tsp", "dynamic_tsp", "bpp"})
        turn = max(self.turn, 3 * width)
        return Lane(name, name, Restart(not patient), weight, turn, patient=patient, width=width)

    def box(self) -> Iterator[Lane]:
        size, turn = self.size, self.turn
        if self.units < 15 * size and size <= 40:
            model = self.first("trust_region")
            yield Lane("model", model, openers.descend, 1, turn, head_start=math.inf, max_runs=1)
        if self.units >= 4 * size:
            lane = Lane("separate", "coordinate_search", openers.separate, 3, turn, max_runs=1)
            yield replace(lane, head_start=300 * size, width=size)
        if size <= 3:
            simplex = self.first("nelder_mead", "trust_region", "slsqp", "bfgs")
            yield Lane("descend", simplex, openers.descend, 1, turn // 2, head_start=15 * size)
            yield replace(self.evolution(), weight=2)
            yield Lane("refine", simplex, openers.refine, 0.5, turn // 2, waits=True)
            return
        yield self.descent(0.3, head_start=20 * size, sprint=60 * size)
        yield (evolution := self.evolution())
        yield replace(evolution, name="refine", opener=openers.refine, weight=0.3, waits=True)
        yield Lane("scout", evolution.heuristic, openers.scout, 0.2, turn // 2, waits=True)

    def constrained(self) -> Iterator[Lane]:
        name = self.first("slsqp", "trust_region", "nelder_mead")
        yield Lane("descend", name, openers.descend, 1, 2 * self.turn, 40 * self.size)
        yield self.evolution()
        yield Lane("polish", name, openers.polish, 0.2, 2 * self.turn, waits=True)

    def mixed(self) -> Iterator[Lane]:
        size, turn = self.size, self.turn
        if size <= 40:
            limit = min(30 + 5 * size, 150)
            lane = Lane("model", self.first("turbo", "bo"), Restart(), 1, limit, limit, max_runs=1)
            yield replace(lane, limit=limit, width=self.workers)
        yield Lane("vary", "coordinate_search", openers.vary, 0.5, turn // 2, width=size)
        yield (evolution := self.evolution(warm=False))
        yield replace(evolution, name="refine", opener=openers.refine, weight=0.3, waits=True)
        if getattr(self.problem, "constrained", False):
            yield Lane("polish", "slsqp", openers.polish, 0.5, turn)
        yield replace(self.plain("de", 0.05), name="spread", opener=Restart(adapts=False))

    def descent(self, weight: float, head_start: int, sprint: int) -> Lane:
        # SLSQP's long first steps pay only if it can afford about one step for each axis.
        preferred = "slsqp" if self.units >= 1.5 * self.size**2 else "bfgs"
        name = self.first(preferred, "bfgs", "slsqp", "nelder_mead")
        lane = Lane("descend", name, openers.descend, weight, self.turn, head_start, sprint)
        return replace(lane, width=max(self.size // 4, 1))

    def evolution(self, warm: bool = True) -> Lane:
        opener = Evolve(self.population(), warm)
        return Lane("evolve", self.first(*EVOLUTION), opener, 1, self.turn, width=self.workers)

    def population(self, least: int = 9) -> int:
        """Noise is averaged out over a large one."""
        usual = max(usual_size(self.size), least)
        against_noise = 1.2 * math.sqrt(self.scope.budget.units or 2000) if self.noisy else 0
        return max(usual, int(against_noise), min(self.workers, 4 * usual))

    def first(self, *names: str) -> str:
        return next((name for name in names if name in self.scope.heuristics), "")
