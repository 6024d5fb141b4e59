"""The problem that a configuration describes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from simho_metaheuristics.adapters.dependencies.digests import file_digest
from simho_metaheuristics.core.costs import Failure
from simho_metaheuristics.core.errors import InputError
from simho_metaheuristics.core.info import ProblemInfo, info_of
from simho_metaheuristics.core.protocols import Domain, Problem
from simho_metaheuristics.problems.blackbox.problem import Blackbox
from tuner.app.config.catalog import Catalog
from tuner.app.config.instantiate import instantiate, own_source, resolve
from tuner.app.config.keys import Option
from tuner.core.description import Command, unit_of
from tuner.core.scope import Budget
from tuner.core.trees import Tree
from tuner.runtime.evaluators import Evaluators
from tuner.runtime.isolation import Isolated

NOT_ARGUMENTS = ("about", "files", "suffixes", "usual")


@dataclass(frozen=True)
class LoadedProblem:
    kind: str
    problem: Problem
    settings: Tree
    """Its part of the fingerprint: files count by their content, not by their path."""
    heuristics: Sequence[str] = ()
    """Its usual ones."""
    budgets: Tree = field(default_factory=dict)
    """Its usual limits, by command."""

    @property
    def info(self) -> ProblemInfo:
        return info_of(self.problem)

    @property
    def in_python(self) -> bool:
        """Whether its costs come from Python code of the user's."""
        problem = self.problem
        return problem.in_python if isinstance(problem, Blackbox) else bool(self.settings["code"])

    def budget(self, command: Command) -> Budget | None:
        limits = self.budgets.get(command, {})
        budget = Budget(*map(limits.get, ("attempts", unit_of(command), "seconds")))
        return budget if any(budget) else None

    @property
    def run_length(self) -> int | None:
        budget = self.budget("run")
        return budget.units if budget else None

    def describe(self) -> Tree:
        problem, info = self.problem, self.info
        known = {"name": problem.name, "size": problem.domain.size, "optimum": info.optimum}
        return {"kind": self.kind, **known, **info.portrait()}


def load_problem(option: Option) -> LoadedProblem:
    node = {key: value for key, value in option.values.items() if key not in NOT_ARGUMENTS}
    target = resolve(node.get("_target_"), "problem")
    problem = instantiate(node | {"_target_": target}, "problem")
    for name in ("name", "traits", "domain", "cost"):
        if not hasattr(problem, name):
            raise InputError(f"problem={option.name}: what its _target_ returns has no `{name}`")
    if not isinstance(problem.domain, Domain):
        wanted = "a tuner.Box, Permutation, Bits or Space"
        raise InputError(f"problem={option.name}: its `domain` is not {wanted}")
    settings = {"name": option.name} | {k: v for k, v in node.items() if k != "_target_"}
    for key in option.values.get("files", ()):
        if node.get(key) is not None:
            settings[key] = file_digest(Path(str(node[key])).expanduser())
    settings |= {"code": own_source(target), **info_of(problem).fingerprint()}
    if isinstance(problem, Blackbox) and problem.timeout:
        cost = Isolated(problem.cost, Failure, problem.timeout)
        problem = replace(problem, evaluators=Evaluators(cost))
    usual = option.values.get("usual", {})
    return LoadedProblem(option.name, problem, settings, usual.get("heuristics") or (), usual)


def kind_of(path: str | Path, catalog: Catalog) -> str | None:
    """The problem that a file's suffix stands for."""
    suffix = Path(str(path).lower().removesuffix(".gz")).suffix
    suffixes = {k: catalog.load("problem", k).get("suffixes", ()) for k in catalog.names("problem")}
    return next((kind for kind in suffixes if suffix in suffixes[kind]), None)
