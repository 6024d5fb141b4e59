"""The problem that a configuration describes."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simho_metaheuristics.core.errors import InputError
from tuner.analysis.study.portraits import portrait
from tuner.app.config.catalog import Tree
from tuner.app.config.keys import Config, Option
from tuner.app.config.instantiate import instantiate, own_source, resolve

NOT_ARGUMENTS = ("about", "files", "suffixes", "usual")


@dataclass(frozen=True)
class LoadedProblem:
    kind: str
    problem: Any
    settings: Tree
    """Its part of the fingerprint: files count by their content, not by their path."""
    usual: Tree
    """Its default `heuristics`, and its default budget for `solve` and for `tune`."""

    @property
    def maximize(self) -> bool:
        """Such a problem negates its costs, and the app negates what it shows."""
        return getattr(self.problem, "maximize", False)

    def describe(self) -> Tree:
        known = {key: getattr(self.problem, key, None) for key in ("name", "size", "optimum")}
        return {"kind": self.kind, **known, **portrait(self.problem)}


def load_problem(option: Option) -> LoadedProblem:
    node = {key: value for key, value in option.values.items() if key not in NOT_ARGUMENTS}
    target = resolve(node.get("_target_"), "problem")
    problem = instantiate(node | {"_target_": target}, "problem")
    for name in ("name", "traits", "domain", "cost"):
        if not hasattr(problem, name):
            raise InputError(f"problem={option.name}: what its _target_ returns has no `{name}`")
    settings = {"name": option.name} | {k: v for k, v in node.items() if k != "_target_"}
    for key in option.values.get("files", ()):
        if node.get(key) is not None:
            settings[key] = file_digest(Path(str(node[key])).expanduser())
    settings |= {"code": own_source(target)} | getattr(problem, "fingerprint", {})
    return LoadedProblem(option.name, problem, settings, option.values.get("usual", {}))


def read_problem(path: str | Path, kind: str | None = None, **settings: Any) -> Any:
    """Read an instance file. `kind` is a name of `simho list problems`; by default the one that
    the file's suffix stands for. The settings are that problem's keys."""
    config = Config("solve", [("problem", {"instance": str(path), **settings})])
    suffix = Path(str(path).lower().removesuffix(".gz")).suffix
    kinds = config.catalog.names("problem")
    usual = (k for k in kinds if suffix in config.catalog.load("problem", k).get("suffixes", ()))
    return load_problem(config.option("problem", kind or next(usual, "tsp"))).problem


def file_digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return "content " + hashlib.file_digest(file, "sha256").hexdigest()[:16]
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
