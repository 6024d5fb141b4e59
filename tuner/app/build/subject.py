"""What `solve`, `tune` and `run` have in common: a problem, and heuristics to run on it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from tuner.app.config.catalog import Tree
from tuner.app.config.keys import Config
from tuner.app.build.heuristics import describe_heuristics, load_heuristics
from tuner.app.build.problems import LoadedProblem, load_problem
from tuner.app.build.strategies import LoadedStrategy
from tuner.app.build.studies import StudyJob, read_seed, read_workers
from tuner.core.protocols import Goal
from tuner.core.result import Result
from tuner.core.scope import HeuristicSpec


@dataclass(frozen=True)
class Subject:
    config: Config
    loaded: LoadedProblem
    heuristics: dict[str, HeuristicSpec]
    evaluations: int | None
    """Of one attempt, if the user has set them."""
    seed: int

    @classmethod
    def load(cls, config: Config, in_parallel: bool = False, noisy: bool = False) -> "Subject":
        """`in_parallel` lets one attempt on a user's problem draw on all the workers."""
        loaded = load_problem(config.option("problem"))
        if "blackbox" in (problem := loaded.problem).traits:
            evaluators = None
            if in_parallel and (workers := read_workers(config)) > 1:
                from tuner.runtime.evaluators import Evaluators

                evaluators = Evaluators(problem.cost, workers)
            loaded = replace(loaded, problem=replace(problem, noisy=noisy, evaluators=evaluators))
        evaluations = config.positive("attempt.evaluations")
        return cls(config, loaded, load_heuristics(config, loaded), evaluations, read_seed(config))

    @property
    def problem(self) -> Any:
        return self.loaded.problem

    @property
    def optimum(self) -> float | None:
        return getattr(self.problem, "optimum", None)

    def job(
        self,
        goal: Goal,
        strategy: LoadedStrategy | None,
        present: Callable[[dict[str, Any]], dict[str, Any]],
        explain: Callable[[Result], list[str]],
        **more_settings: Any,
    ) -> StudyJob:
        loaded = self.loaded
        settings: Tree = {
            "problem": loaded.settings,
            "heuristic": describe_heuristics(self.heuristics),
            "strategy": strategy and strategy.settings,
            "attempt": {"evaluations": self.evaluations},
            "seed": self.seed,
            **more_settings,
        }
        chosen = "+".join(self.heuristics) if len(self.heuristics) <= 3 else ""
        label = strategy.label if strategy else ""
        name = loaded.kind, self.problem.name, chosen, label, f"seed{self.seed}"
        return StudyJob(
            self.config, goal, settings, name, loaded.describe(), loaded.maximize, present, explain
        )
