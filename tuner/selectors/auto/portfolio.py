"""Which lanes there are, from the rules, the domain, the budget and the heuristics on offer."""

import math
from dataclasses import replace

from simho_metaheuristics.core.domains import Box
from simho_metaheuristics.core.space import Space
from simho_metaheuristics.heuristics.continuous.cmaes import usual_size
from tuner.core.scope import Scope
from tuner.selectors.auto import openers
from tuner.selectors.auto.lanes import Lane, Opener
from tuner.selectors.auto.openers import Evolve, Restart
from tuner.selectors.auto.rules import LaneRule, OpenerName, Rules, value_of
from tuner.selectors.draws import population_of

EVOLUTION = ("lq_cmaes", "cmaes")
DISCRETE = ("tsp", "permutation", "bits")
"""The first of these traits that a problem has is its kind."""
FEW_ATTEMPTS = 4
"""With fewer, none can be spared for a probe."""
TSP_TURN = 1000
"""An evaluation is as many moves as there are cities, so this suits any size."""


class Portfolio:
    def __init__(self, scope: Scope, rules: Rules) -> None:
        self._scope, self._rules, self._info = scope, rules, scope.info
        self._size = max(scope.problem.domain.size, 1)
        self._turn = TSP_TURN if "tsp" in scope.problem.traits else 10 * (self._size + 1)
        self._variables = {
            "d": self._size,
            "evaluations": scope.budget.units or math.inf,
            "workers": self._info.parallel,
            "constrained": self._info.constrained,
            "turn": self._turn,
        }

    def lanes(self) -> list[Lane]:
        """In the order of their first turns."""
        offered, rules = self._scope.heuristics, self._rules
        if len(offered) == 1:
            return [self._alone(next(iter(offered)))]
        wanted = rules.kinds.get(self._kind(), {}).items()
        ruled = [self._ruled(name, rule) for name, rule in wanted if self._amount(rule.when)]
        lanes = [lane for lane in ruled if lane]
        lasting = {lane.heuristic for lane in lanes if lane.max_runs == math.inf}
        held_back = {
            name
            for name, spec in offered.items()
            if lasting and all(ruled) and spec.chosen_by == "suitability" and name in rules.reserves
        }
        others = [name for name in offered if name not in lasting | held_back]
        return lanes + [self._plain(name, rules.other_weight) for name in others]

    def _kind(self) -> str:
        problem, attempts = self._scope.problem, self._scope.budget.attempts or math.inf
        if not isinstance(problem.domain, Box | Space):
            return next((trait for trait in DISCRETE if trait in problem.traits), "")
        if self._info.noisy or attempts < FEW_ATTEMPTS:
            return "evolution_only"
        if isinstance(problem.domain, Space):
            return "mixed"
        if self._info.constrained:
            return "constrained_box"
        return "small_box" if self._size <= 3 else "box"

    def _ruled(self, name: str, rule: LaneRule) -> Lane | None:
        """None if none of its heuristics is on offer."""
        amount = self._amount
        entries = (entry.partition(" if ") for entry in rule.heuristics or [name])
        wanted = (heuristic for heuristic, _, condition in entries if amount(condition or True))
        heuristic = next((each for each in wanted if each in self._scope.heuristics), None)
        if heuristic is None:
            return None
        lane = self._plain(heuristic, rule.weight) if rule.plain else None
        return Lane(
            name,
            heuristic,
            self._opener(rule.opener) if rule.opener else lane.opener if lane else Restart(),
            rule.weight,
            turn=lane.turn if lane else max(int(amount(rule.turn)), 1),
            head_start=amount(rule.head_start),
            sprint=amount(rule.sprint),
            max_runs=amount(rule.max_runs),
            limit=amount(rule.limit),
            waits=rule.waits,
            patient=lane.patient if lane else False,
            width=lane.width if lane else max(int(amount(rule.width)), 1),
        )

    def _amount(self, given: float | str) -> float:
        return float(value_of(given, self._variables))

    def _opener(self, name: OpenerName) -> Opener:
        known: dict[OpenerName, Opener] = {
            "descend": openers.descend,
            "separate": openers.separate,
            "vary": openers.vary,
            "polish": openers.polish,
            "scout": openers.scout,
            "refine": openers.refine,
            "evolve": Evolve(self._population()),
            "evolve_afresh": Evolve(self._population(), warm=False),
            "restart": Restart(),
            "repeat": Restart(adapts=False),
        }
        return known[name]

    def _alone(self, name: str) -> Lane:
        """One heuristic, run as its user would: to the end, and then again."""
        lane = replace(self._plain(name, 1), turn=10 * self._turn, patient=True)
        if name in EVOLUTION:
            return replace(lane, opener=Evolve(self._population(least=2), warm=False))
        return replace(lane, opener=Restart(adapts=self._info.whole_runs))

    def _plain(self, name: str, weight: float) -> Lane:
        spec, patient = self._scope.heuristics[name], self._info.long_runs
        batches = name != "discrete_ga"  # it breeds one child at a time
        width = population_of(spec, spec.space.default, self._scope) if batches else 1
        if "batch" in {*spec.settings, *spec.space.parameters}:
            width = self._info.parallel
        width = width or (self._size if name == "coordinate_search" else 1)
        turn = max(self._turn, 3 * width)
        return Lane(name, name, Restart(not patient), weight, turn, patient=patient, width=width)

    def _population(self, least: int = 9) -> int:
        """Noise is averaged out over a large one."""
        usual = max(usual_size(self._size), least)
        against_noise = 1.2 * math.sqrt(self._scope.budget.units or 2000) if self._info.noisy else 0
        return max(usual, int(against_noise), min(self._info.parallel, 4 * usual))
