"""Built-in heuristics as the target, on one instance or many."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.space import Params
from tuner.app.words.answers import run_command
from tuner.app.config.catalog import merged
from tuner.app.config.keys import Config, Option
from tuner.app.build.heuristics import describe_heuristics, load_heuristics
from tuner.app.config.overrides import write_override
from tuner.app.build.problems import LoadedProblem, load_problem
from tuner.goals.tune.inputs import digest_of, load_initial, load_instances
from tuner.goals.tune.tunable import Tunable, refuse
from tuner.core.tasks import Configuration
from tuner.goals.solve.goal import usual_length
from tuner.goals.tune.targets import HeuristicTarget, Instances


def load_builtin(config: Config) -> Tunable:
    unused = "space", "forbidden", "program", "runtime", "maximize", "scenario"
    refuse(config, unused, "without target=; a heuristic's ranges are heuristic.NAME.space.P")
    listed = load_instances(config)
    option = config.option("problem", _kind_of(listed.train[0], config))
    alone = listed.train[0] is None or "instance" not in config.given.get("problem", {})
    alone = alone or isinstance(listed.train[0], Mapping)
    require(alone, "problem.instance", option.values.get("instance"), "none, as instances is set")
    train, test = ([_load(option, entry) for entry in part] for part in listed)
    first, heuristics = train[0], load_heuristics(config, train[0])
    for spec in heuristics.values():
        check = getattr(spec.build(spec.space.default), "check", lambda _: None)
        for loaded in (*train[1:], *test):
            check(loaded.problem)
    evaluations = config.positive("attempt.evaluations")

    def length(heuristic: str, params: Params, problem: Any) -> int:
        """Rival heuristics all get the first one's, or the comparison would be of lengths."""
        specs = heuristics.values()
        own = (s.length(params if len(specs) == 1 else s.space.default, problem) for s in specs)
        usual = first.usual.get("run", {}).get("evaluations") or usual_length(problem)
        return int(evaluations or next(filter(None, own), usual))

    def usage(winner: Configuration) -> str:
        words = [run_command(config, first.kind, *winner)]
        words += [write_override(f"problem.{k}", v) for k, v in _keys(listed.train[0]).items()]
        if len(heuristics) > 1 and not evaluations:
            words.append(write_override("attempt.evaluations", length(*winner, first.problem)))
        return " ".join(words)

    instances = Instances([one.problem for one in train], [one.problem for one in test])
    many = len(train) > 1 or bool(test)
    name, spec = next(iter(heuristics.items()))
    return Tunable(
        HeuristicTarget(heuristics, instances, length),
        heuristics,
        instances,
        {"kind": first.kind, "name": f"{len(train)}instances"} if many else first.describe(),
        {
            "problem": first.settings,
            "instances": digest_of([one.settings for one in train], config) if many else None,
            "test_instances": digest_of([one.settings for one in test], config),
            "heuristic": describe_heuristics(heuristics),
            "attempt": {"evaluations": evaluations},
        },
        usage,
        {"budget": first.usual["tune"]} if "tune" in first.usual else {},
        first.maximize,
        initial=load_initial(config, heuristics),
        longest_run=max(length(name, spec.space.default, one.problem) for one in (*train, *test)),
    )


def _keys(entry: Any) -> Mapping[str, Any]:
    """An instance is the problem's `instance`, or a mapping of any of the problem's keys."""
    if entry is None or isinstance(entry, Mapping):
        return entry or {}
    return {"instance": str(entry) if isinstance(entry, Path) else entry}


def _load(option: Option, entry: Any) -> LoadedProblem:
    return load_problem(Option(option.name, merged(option.values, _keys(entry))))


def _kind_of(entry: Any, config: Config) -> str | None:
    """The problem that the instances' suffix stands for, unless one is chosen."""
    if not isinstance(entry, str | Path):
        return None
    suffix = Path(str(entry).lower().removesuffix(".gz")).suffix
    kinds = config.catalog.names("problem")
    found = (k for k in kinds if suffix in config.catalog.load("problem", k).get("suffixes", ()))
    return next(found, None)
