"""Mechanism S: an Optuna sampler chooses the heuristic and its parameters."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from numpy.random import Generator

from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.parameters import Parameter
from simho_metaheuristics.core.space import Params, Space
from tuner.core.attempt import Attempt
from tuner.core.draft import Draft, Resume, configuration_key
from tuner.core.history import History
from tuner.core.protocols import Exhausted
from tuner.core.scope import Scope
from tuner.samplers.view import Observation, SamplerFactory, View, check_sampler
from tuner.selectors.incremental import IncrementalSelector

SUGGESTIONS, RANDOM_DRAWS, SEQUENTIAL_DRAWS = 3, 100, 2000
MAX_ENUMERATED = 100_000
CHOICE = ""
"""Names the view that chooses among the heuristics."""


@dataclass
class Sampled(IncrementalSelector):
    """Each heuristic has a view of its own attempts, and one more view chooses among them.

    With `by_rung`, each rung of a bracket has its own views, and the highest one with enough
    results decides. With probability `random_share` the choice is uniform instead.
    """

    sampler: SamplerFactory
    by_rung: bool = False
    random_share: float = 0.0
    decides = ("heuristic", "parameters")

    def __post_init__(self) -> None:
        require(0 <= self.random_share <= 1, "random_share", self.random_share, "from 0 to 1")
        check_sampler(self.sampler)

    def begin(self, scope: Scope) -> None:
        self._scope = scope
        self._spaces = {name: spec.space for name, spec in scope.heuristics.items()}
        choices = Parameter("choice", choices=tuple(scope.heuristics))
        self._spaces[CHOICE] = Space({"heuristic": choices})
        self._views: dict[str, dict[int, View]] = {name: {} for name in self._spaces}
        self._draws: Counter[str] = Counter()
        self._tried: set[str] = set()

    def claimed(self, attempt: Attempt) -> None:
        drawn = attempt.notes.get("draw", -1) + 1
        self._draws[attempt.heuristic] = max(self._draws[attempt.heuristic], drawn)
        if self._scope.distinct:
            self._tried.add(configuration_key(attempt.heuristic, attempt.params))

    def read(self, attempt: Attempt) -> None:
        name, rung = attempt.heuristic, attempt.rung if self.by_rung else 0
        if (attempt.trial is not None or rung) and name in self._views:
            seen = Observation.of(attempt, attempt.params)
            seen = seen._replace(pruned_at=None) if rung else seen  # a rung's runs are alike
            self._view(name, rung).add(seen)
            if len(self._scope.heuristics) > 1:
                self._view(CHOICE, rung).add(seen._replace(params={"heuristic": name}))

    def __call__(self, draft: Draft, history: History, rng: Generator) -> Draft:
        if draft.params is not None or isinstance(draft.init, Resume):
            return draft
        self.catch_up(history)
        blind = bool(self.random_share) and rng.random() < self.random_share
        for name in [draft.heuristic] if draft.heuristic else self._heuristics(history, blind, rng):
            for params, index in self._candidates(name, history, blind, rng):
                slot = None if index is None else f"draw:{name}:{index}"
                if history.scope.distinct:
                    slot = configuration_key(name, params)
                taken = slot in history.slots or slot in self._tried
                if self._spaces[name].allows(params) and not taken:
                    notes = {} if index is None else {"draw": index}
                    return draft.fill(Draft(heuristic=name, params=params, slot=slot, notes=notes))
        raise Exhausted("every configuration that the sampler can propose has been tried")

    def _view(self, name: str, rung: int) -> View:
        views, scope = self._views[name], self._scope
        if rung not in views:
            seed = int(scope.rng("view", name).integers(2**31)) if name else scope.seed
            views[rung] = View(self._spaces[name], self.sampler, seed)
        return views[rung]

    def _deciding(self, name: str) -> View:
        """The highest rung with three more results than parameters, or else the fullest."""
        views = self._views[name]
        enough = [rung for rung, view in views.items() if view.count > view.space.size + 2]
        fullest = max(sorted(views), key=lambda rung: views[rung].count, default=0)
        return self._view(name, max(enough, default=fullest))

    def _heuristics(self, history: History, blind: bool, rng: Generator) -> list[str]:
        """In the order of preference, as the first may have no configuration left."""
        names = list(history.scope.heuristics)
        if len(names) == 1 or (view := self._deciding(CHOICE)).sequential:
            return sorted(names, key=self._draws.__getitem__)
        running = [{"heuristic": attempt.heuristic} for attempt in history.running.values()]
        chosen = (view.space.sample(rng) if blind else view.suggest(running, rng))["heuristic"]
        return sorted(names, key=lambda name: name != chosen)

    def _candidates(
        self, name: str, history: History, blind: bool, rng: Generator
    ) -> Iterator[tuple[Params, int | None]]:
        """The sampler's suggestions, then stand-ins for forbidden or repeated ones."""
        view = self._deciding(name)
        if view.sequential:
            for index in range(self._draws[name], self._draws[name] + SEQUENTIAL_DRAWS):
                yield view.suggest((), rng, index), index
            return
        running = [other.params for other in history.running.values() if other.heuristic == name]
        for _ in range(0 if blind else SUGGESTIONS):
            yield view.suggest(running, rng), None
        for _ in range(RANDOM_DRAWS):
            yield view.space.sample(rng), None
        if view.space.count <= MAX_ENUMERATED:
            yield from ((params, None) for params in view.space.configurations())
